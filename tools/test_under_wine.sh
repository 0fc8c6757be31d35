#!/usr/bin/env bash
# Runs the tests on Python for Windows, under Wine. Its arguments go to pytest.
# It needs Debian's wine, wine64 and binutils, micromamba and python3. What it installs is kept in
# $CARDFORGE_WINE, or else in the cache folder. Wine makes no links and has no git or browser, so the
# tests that need one are skipped. Its console accepts the mode for colours, but does not obey it.
set -euo pipefail
cd "$(dirname "$0")/.."

home=${CARDFORGE_WINE:-${XDG_CACHE_HOME:-$HOME/.cache}/cardforge-wine}
export WINEPREFIX=$home/prefix WINEDEBUG=-all
mkdir -p "$home"

if [ ! -d "$WINEPREFIX" ]; then
  wine wineboot --init
  wine winecfg -v win10
fi
# Extensions written in Rust take random bytes from a library that Wine 8 lacks. This one forwards.
random=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
if [ ! -f "$random" ]; then
  printf 'EXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >"$home/random.def"
  ld -m i386pep --shared --entry 0 -o "$random" "$home/random.def"
fi
if [ ! -f "$home/python/python.exe" ]; then
  # From 3.12 on, `platform` asks Windows something that crashes Wine 8.
  micromamba create --yes --quiet --platform win-64 --prefix "$home/python" \
    --channel conda-forge python=3.11
fi
if [ ! -x "$home/uv/bin/uv" ]; then
  python3 -m pip install --quiet --target "$home/uv" uv
fi

# The Windows wheels are fetched from this side, which has the network's settings and is quicker.
packages=$home/python/Lib/site-packages
"$home/uv/bin/uv" pip install --quiet --python python3 --python-platform windows \
  --python-version 3.11 --target "$packages" --editable '.[test]'
rm "$packages"/_*cardforge.pth
wine winepath --windows "$PWD" >"$packages/cardforge.pth"

unset PYTHONDONTWRITEBYTECODE
export PYTHONPYCACHEPREFIX='C:\pycache'
# Python under Wine cannot use a file as its standard streams, so it is given pipes.
true | wine "$home/python/python.exe" -m pytest -q -p no:cacheprovider "$@" 2>&1 | cat
