#include "utils/exact_sum.h"

/// Leaves every digit in [0, 2^OCO_DIGIT_BITS), but the last, which has the sign.
static void carry(oco_exact_sum *sum) {
  for (int n = 0; n + 1 < OCO_DIGITS; n++) {
    sum->word[n + 1] += sum->word[n] >> OCO_DIGIT_BITS;
    sum->word[n] &= (1 << OCO_DIGIT_BITS) - 1;
  }
}

void oco_exact_merge(oco_exact_sum *sum, const oco_exact_sum *other) {
  for (int n = 0; n < OCO_EXACT_WORDS; n++) sum->word[n] += other->word[n];
  carry(sum);
}

void oco_exact_reduce(MPI_Comm comm, oco_exact_sum *sums, int count) {
  for (int n = 0; n < count; n++) carry(&sums[n]);
  MPI_Allreduce(MPI_IN_PLACE, sums, count * OCO_EXACT_WORDS, MPI_INT64_T, MPI_SUM, comm);
}

double oco_exact_round(const oco_exact_sum *sum) {
  const bool above = sum->word[OCO_COUNT_PLUS_INFINITY], below = sum->word[OCO_COUNT_MINUS_INFINITY];
  if (sum->word[OCO_COUNT_NAN] || (above && below)) return NAN;
  if (above || below) return above ? INFINITY : -INFINITY;

  oco_exact_sum size = *sum;
  carry(&size);
  const int sign = size.word[OCO_DIGITS - 1] < 0 ? -1 : 1;
  for (int n = 0; n < OCO_DIGITS; n++) size.word[n] *= sign;
  carry(&size);

  // Take more leading bits than a double holds. The last of them also stands for all the rest, to break a false tie.
  unsigned __int128 leading = 0;
  int digit = OCO_DIGITS;
  while (digit > 0 && leading >> 64 == 0) leading = leading << OCO_DIGIT_BITS | (uint64_t)size.word[--digit];
  for (int n = 0; n < digit; n++) leading |= size.word[n] != 0;
  return sign * ldexp((double)leading, digit * OCO_DIGIT_BITS - 1074);
}

void oco_exact_peel(const oco_exact_sum *sum, double *terms, int count) {
  oco_exact_sum rest = *sum;
  for (int n = 0; n < count; n++) {
    terms[n] = oco_exact_round(&rest);
    if (isfinite(terms[n]))
      oco_exact_add(&rest, -terms[n]);
    else
      rest = (oco_exact_sum){0};
  }
}
