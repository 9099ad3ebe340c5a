#include "support/scratch.h"
#include "support/support.h"
#include <errno.h>
#include <fcntl.h>
#include <string.h>

TestSuite(files, .init = enter_scratch, .fini = remove_scratch);

Test(files, folders_are_made_with_their_parents_in_any_spelling) {
  const char *paths[] = {"a/b/c", "a/b/c", "d//e/", "./f/../g/h", "/", scratch_folder};
  for (size_t i = 0; i < sizeof paths / sizeof *paths; i++)
    cr_expect(oco_make_folders(paths[i], 0700) && access(paths[i], X_OK) == 0, "%s", paths[i]);
}

Test(files, a_file_in_the_way_is_no_folder) {
  write_text("file", "");
  cr_expect(!oco_make_folders("file", 0700) && errno == ENOTDIR);
  cr_expect(!oco_make_folders("file/a/b", 0700) && errno == ENOTDIR);
  cr_expect(!oco_make_folders("", 0700));
}

Test(files, removing_a_tree_spares_what_its_links_point_to) {
  write_text("kept/file", "text");
  write_text("tree/a/file", "");
  cr_assert_eq(symlink("../kept", "tree/link"), 0);
  oco_remove_tree("tree");
  cr_expect_neq(access("tree", F_OK), 0);

  const int file = open("kept/file", O_RDONLY);
  size_t bytes;
  char *text = oco_read_all(file, &bytes);
  cr_expect(text && bytes == 4 && strcmp(text, "text") == 0);
  cr_expect(!oco_write_all(file, "more", 4) && errno == EBADF);
  free(text);
  close(file);
}
