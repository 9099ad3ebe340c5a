# shellcheck shell=bash disable=SC2034
# What the scripts in this folder share: moving to the root of the checkout, and installing what is missing.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

# Each need is "DEBIAN_PACKAGES: a command that succeeds where they, or their like, are there".
build_needs=(
  "gcc libc6-dev: command -v cc"
  "make: command -v make"
  "cmake: command -v cmake"
  "libopenmpi-dev: command -v mpicc"
  "openmpi-bin: command -v mpirun"
  "libhdf5-dev: command -v h5cc || command -v h5pcc || has_header hdf5.h"
  "libfftw3-dev: has_header fftw3.h"
  "python3 python3-venv: python3 -c 'import ensurepip'"
)

has_header() { cc -E -include "$1" -x c /dev/null; }

# install_packages NEED...: with apt if this is root, or may become it without a password; else it only names them.
install_packages() {
  local need missing=() packages sudo=()
  for need in "$@"; do
    read -ra packages <<<"${need%%:*}"
    eval "${need#*:}" &>/dev/null || missing+=("${packages[@]}")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || sudo=(sudo -n)
  if ! "${sudo[@]}" apt-get --version &>/dev/null; then
    echo "Not found, and not installable without root and apt: ${missing[*]} (Debian's names). Going on without." >&2
    return 0
  fi
  echo "Installing with apt: ${missing[*]}"
  "${sudo[@]}" apt-get -qq update
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends "${missing[@]}" >/dev/null
}

# unpack_packages FOLDER ARCHITECTURE PACKAGE...: puts Debian's packages, and what they need, in a folder of their own.
# It needs no root and leaves the system as it is. A package -dev comes without what it needs, which is mostly compilers.
unpack_packages() {
  local folder=$1 architecture=$2 state=$1/apt installed=/dev/null package link alone=() whole=()
  shift 2
  [[ $(cat "$folder/packages" 2>/dev/null) != "$*" ]] || return 0
  echo "Unpacking into ${folder#"$PWD/"}, for $architecture: $*"
  for package in "$@"; do
    if [[ $package == *-dev ]]; then alone+=("$package"); else whole+=("$package"); fi
  done
  [[ $architecture != "$(dpkg --print-architecture)" ]] || installed=/var/lib/dpkg/status
  local apt=(apt-get -qq -o "APT::Architecture=$architecture" -o "APT::Architectures=$architecture"
    -o "Dir::State=$state" -o "Dir::State::status=$installed" -o "Dir::Cache=$state" -o Debug::NoLocking=true
    -o "APT::Sandbox::User=$(id -un)")
  rm -rf "$folder"
  mkdir -p "$state"/{lists,archives}/partial "$state/packages/partial"
  "${apt[@]}" update
  "${apt[@]}" -o "Dir::Cache::archives=$state/packages" install --download-only --no-install-recommends "${whole[@]}"
  (cd "$state/packages" && "${apt[@]}" download "${alone[@]}")
  for package in "$state"/packages/*.deb; do dpkg-deb --extract "$package" "$folder"; done
  rm -r "$state"
  find "$folder" -type l -lname '/*' | while read -r link; do ln -sfn "$folder$(readlink "$link")" "$link"; done
  echo "$*" >"$folder/packages"
}

has_modules() {
  "$1" -c 'import importlib.util, sys; sys.exit(not all(map(importlib.util.find_spec, sys.argv[1:])))' "${@:2}" 2>/dev/null
}

# find_python EXTRAS MODULE...: sets `python` to one that has the modules, if need be by installing into build/venv.
find_python() {
  local extras=$1
  shift
  export PYTHONPATH=$PWD/tools${PYTHONPATH:+:$PYTHONPATH}
  for python in "$PWD/build/venv/bin/python" python3; do
    if has_modules "$python" "$@"; then return; fi
  done
  echo "Installing with pip, into build/venv: $*"
  python=$PWD/build/venv/bin/python
  if python3 -m venv build/venv && "$python" -m pip -q --disable-pip-version-check install --no-compile -e "tools$extras"; then
    return
  fi
  python=python3
  for module in "$@"; do
    has_modules "$python" "$module" || echo "Not found, and not installable: the Python module $module." >&2
  done
}

# The sweeps for AVX-512 take a fifth of the build. This sets CMake's option to leave them out, if they cannot run here.
instruction_sets=()
choose_instruction_sets() {
  if grep -qs avx2 /proc/cpuinfo && ! grep -q avx512f /proc/cpuinfo; then
    instruction_sets=("-DOCOTILLO_SIMD=avx2;portable")
  fi
}

# build_in FOLDER TARGET [CMAKE_OPTION...]
build_in() {
  cmake -S . -B "$1" --log-level=WARNING "${@:3}" >/dev/null
  cmake --build "$1" --target "$2" --parallel "$(nproc)" | { grep -Ev '^\[ *[0-9/%]+\]' || true; }
}
