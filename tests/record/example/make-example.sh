#!/bin/bash
# Records the bundled example on an emulated arm64 board: make-example.sh WORK_FOLDER
# The result is WORK_FOLDER/example.tar.xz. The recorder is cross-built against Debian's packages, which are
# unpacked there. Needs gcc-aarch64-linux-gnu, qemu-system-arm and device-tree-compiler.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
project=$here/../../..
mkdir -p "${1:?name a folder to work in}"/{apt/{lists,archives}/partial,guest}
cd "$1"
root=$PWD/root

cat >apt/config <<CONFIG
APT { Architecture "arm64"; Architectures { "arm64"; }; Install-Recommends "false"; Sandbox::User "root"; };
Dir { State "$PWD/apt"; State::status "/dev/null"; Cache "$PWD/apt"; };
CONFIG
export APT_CONFIG=$PWD/apt/config
if [[ ! -d $root ]]; then
    apt-get -qq update
    apt-get -qq --download-only install bash busybox-static coreutils libc-bin libbpf-dev libglib2.0-dev
    for package in apt/archives/*.deb; do dpkg-deb -x "$package" "$root"; done
    # Links to shared libraries must stay inside the tree.
    find "$root" -lname '/*' -printf '%l %p\n' | while read -r target link; do ln -sfrn "$root$target" "$link"; done
fi

cat >cross.ini <<CROSS
[binaries]
c = ['aarch64-linux-gnu-gcc', '--sysroot=$root']
ar = 'aarch64-linux-gnu-ar'
strip = 'aarch64-linux-gnu-strip'
pkgconfig = 'pkg-config'
glib-compile-resources = 'glib-compile-resources'
[properties]
sys_root = '$root'
pkg_config_libdir = '$root/usr/lib/aarch64-linux-gnu/pkgconfig'
[host_machine]
system = 'linux'
cpu_family = 'aarch64'
cpu = 'aarch64'
endian = 'little'
CROSS
[[ -e build/build.ninja ]] || meson setup build "$project" --cross-file cross.ini -Dviewer=false -Drecorder=enabled
ninja -C build
cp build/src/timeslice-record build/tests/record/workload "$here/record.sh" guest

qemu-system-aarch64 -machine virt,dumpdtb=virt.dtb -cpu cortex-a53 -smp 4 -m 1024 -nodefaults -display none
dtc -q -O dts virt.dtb | cat - "$here/board.dtsi" | dtc -q -O dtb -o board.dtb
rm -rf guest/example
"$project/build-aux/guest-run" -k linux-image-6.12-arm64 -r "$root" -q -dtb -q board.dtb guest bash record.sh
tar -C guest --owner=0 --group=0 -c example | xz -9e >example.tar.xz
