#!/bin/bash
# Run a command as the user "dev" in a throwaway root whose only network is loopback.
# It sees /usr and the given folders read-only, and HOME_DIR as /home/dev. Linux, as root.
# usage: sandbox.sh HOME_DIR FOLDER... -- COMMAND...
set -euo pipefail
if [ "$1" != --inside ]; then
  exec unshare --net --mount --uts --ipc --pid --fork --kill-child "$0" --inside "$@"
fi
home=$2 root=$2.root
shift 2
mkdir -p "$home" "$root"
chown 1000:1000 "$home"
ip link set lo up
hostname devbox
mount -t tmpfs -o mode=755 none "$root"
mkdir -p "$root"/{etc,proc,dev/pts,dev/shm,tmp,home/dev}
chmod 1777 "$root/tmp" "$root/dev/shm"
mount --bind "$home" "$root/home/dev"

show() {
  mkdir -p "$root$1"
  mount --bind "$1" "$root$1"
  mount -o remount,ro,bind "$root$1"
}
show /usr
[ ! -d /etc/alternatives ] || show /etc/alternatives
while [ "$1" != -- ]; do show "$1"; shift; done
shift

for name in bin sbin lib lib64; do ln -s "usr/$name" "$root/$name"; done
mount -t proc proc "$root/proc"
for name in null zero random urandom tty; do
  touch "$root/dev/$name"
  mount --bind "/dev/$name" "$root/dev/$name"
done
mount -t devpts -o newinstance,ptmxmode=666 devpts "$root/dev/pts"
ln -s pts/ptmx "$root/dev/ptmx"
ln -s /proc/self/fd "$root/dev/fd"
printf 'root:x:0:0::/:/bin/bash\ndev:x:1000:1000::/home/dev:/bin/bash\n' > "$root/etc/passwd"
printf 'root:x:0:\ndev:x:1000:\n' > "$root/etc/group"
echo '127.0.0.1 localhost devbox' > "$root/etc/hosts"
exec chroot --userspec=1000:1000 "$root" /usr/bin/env -i -C /home/dev HOME=/home/dev USER=dev \
  SHELL=/bin/bash LANG=C.UTF-8 TERM=xterm-256color PATH=/usr/local/bin:/usr/bin:/bin "$@"
