# Builds the root of an isolated task from mounts.
use strict;
use warnings;

our $syscall;

# Opens a path below a folder, making what is missing. Tasks can put a link anywhere there at any moment, so none is
# followed, and mounts go to the handle.
sub mount_point {
    my ($top, $inside, $is_file) = @_;
    sysopen(my $at, $top, O_PATH | O_DIRECTORY) or die "cannot open $top: $!\n";
    my @parts = grep { length } split m{/}, $inside;
    while (defined(my $part = shift @parts)) {
        my ($path, $wants_folder) = (path_of($at) . "/$part", @parts || !$is_file);
        $wants_folder ? mkdir $path, 0755 : sysopen(my $placeholder, $path, O_WRONLY | O_CREAT | O_EXCL, 0644);
        sysopen(my $next, $path, O_PATH | O_NOFOLLOW) or die "cannot make $inside in the task's root: $!\n";
        my $mode = (stat $next)[2];
        die "$inside must be a plain " . ($is_file ? 'file' : 'folder') . " in the task's root, with no link on the way\n"
            if S_ISLNK($mode) || (S_ISDIR($mode) xor $wants_folder);
        $at = $next;
    }
    return $at;
}

# The restrictions of each of the host's mounts, by its path; that of "/" is empty.
my %host_mounts;

sub list_host_mounts {
    my %flags = (ro => READ_ONLY, nosuid => NO_SUID, nodev => NO_DEV, noexec => NO_EXEC);
    open(my $list, '<', '/proc/self/mountinfo') or die "cannot list mounts: $!\n";
    while (<$list>) {
        my ($point, $options) = (split / /, $_, 7)[4, 5];
        $point =~ s/\\([0-7]{3})/chr oct $1/ge;
        $point = '' if $point eq '/';
        $host_mounts{$point} = 0;
        $host_mounts{$point} |= $flags{$_} // 0 for split /,/, $options;
    }
}

sub real_path {
    my ($path) = @_;
    sysopen(my $handle, $path, O_PATH) or die "cannot open $path: $!\n";
    return readlink(path_of($handle)) =~ s{^/$}{}r;
}

sub mounts_below {
    my ($real) = @_;
    return map { substr $_, length $real } sort grep { index($_, "$real/") == 0 } keys %host_mounts;
}

# Shows a path of the host, and the mounts below it, with these restrictions added to their own.
sub bind_tree {
    my ($source, $root, $inside, $flags) = @_;
    my $real = real_path($source);
    my $is_file = !-d $source;
    mount($source, mount_point($root, $inside, $is_file), 0, BIND | RECURSIVE);
    my $top = mount_point($root, $inside, $is_file);
    my $holder = $real;
    $holder =~ s{/[^/]*$}{} while length $holder && !exists $host_mounts{$holder};
    mount(0, $top, 0, BIND | REMOUNT | $flags | ($host_mounts{$holder} // 0));
    for my $below (mounts_below($real)) {
        my $all = BIND | REMOUNT | $flags | $host_mounts{$real . $below};
        # One that a later mount hides cannot be reached, by the task either.
        syscall($syscall->{mount}, 0, path_of($top) . $below, 0, $all, 0) == 0
            or $! == POSIX::ENOENT or $! == POSIX::EINVAL or die "cannot restrict $inside$below: $!\n";
    }
    return $top;
}

# What the task's folder holds at the same path, such as a mount point or a template, is laid over the host's files. So are
# any further layers. A mount over one of the host's files would be lost when the host replaces that file.
sub show_system_folder {
    my ($root, $path, @layers) = @_;
    my $flags = READ_ONLY | NO_SUID | NO_DEV;
    return bind_tree($path, $root, $path, $flags) unless -d $path;
    my $own = mount_point($root, $path);
    return bind_tree($path, $root, $path, $flags) unless @layers || names_in(path_of($own));
    my @opened = map { sysopen(my $layer, $_, O_PATH) or die "cannot open $_: $!\n"; $layer } @layers, $path;
    my @paths = map { path_of($_) } $own, @opened;
    my @below = grep { my $mount = $_; !grep { lstat($_ . $mount) } @paths[0 .. @layers] } mounts_below(real_path($path));
    mount('overlay', $own, 'overlay', $flags, 'lowerdir=' . join ':', @paths);
    bind_tree($path . $_, $root, $path . $_, $flags) for grep { -e $path . $_ } @below;
}

sub show_system {
    my ($root, $own_etc, @system) = @_;
    show_system_folder($root, $_, $_ eq '/etc' ? $own_etc // () : ()) for @system;
    return if !defined $own_etc || grep { $_ eq '/etc' } @system;
    bind_tree("$own_etc/$_", $root, "/etc/$_", READ_ONLY | NO_SUID | NO_DEV) for names_in($own_etc);
}

sub make_devices {
    my ($root) = @_;
    mount('tmpfs', mount_point($root, 'dev'), 'tmpfs', NO_SUID | NO_DEV | NO_EXEC, 'mode=755,size=64k');
    mount("/dev/$_", mount_point($root, "dev/$_", 1), 0, BIND)
        for grep { -e "/dev/$_" } qw(null zero full random urandom tty);
    my %links = (fd => '/proc/self/fd', ptmx => 'pts/ptmx',
                 stdin => '/proc/self/fd/0', stdout => '/proc/self/fd/1', stderr => '/proc/self/fd/2');
    my $dev = mount_point($root, 'dev');
    symlink $links{$_}, path_of($dev) . "/$_" for keys %links;
    mount('tmpfs', mount_point($root, 'dev/shm'), 'tmpfs', NO_SUID | NO_DEV | NO_EXEC, 'mode=1777,size=64m');
    mount('devpts', mount_point($root, 'dev/pts'), 'devpts', NO_SUID | NO_EXEC, 'newinstance,ptmxmode=0666,mode=0620');
}

sub show_kernel {
    my ($request, $root) = @_;
    my $inert = NO_SUID | NO_DEV | NO_EXEC;
    mount('proc', mount_point($root, 'proc'), 'proc', $inert, one($request, 'own-pids') ? 'hidepid=2' : 0);
    # User 0 could change the machine through these with no capability at all.
    my $proc = mount_point($root, 'proc');
    for my $path (grep { -e } map { path_of($proc) . "/$_" } qw(sys sysrq-trigger irq bus fs acpi scsi)) {
        mount($path, $path, 0, BIND);
        mount(0, $path, 0, BIND | REMOUNT | READ_ONLY | $inert);
    }
    mount('sysfs', mount_point($root, 'sys'), 'sysfs', READ_ONLY | $inert);
    # Runtimes size their heaps and thread pools by their own cgroups.
    call('unshare', 'make a cgroup namespace', NEW_CGROUP);
    mount('tmpfs', mount_point($root, 'sys/fs/cgroup'), 'tmpfs', $inert, 'mode=755,size=64k');
    my @views = all($request, 'cgroup-view');
    while (my ($source, $inside) = splice @views, 0, 2) { bind_tree($source, $root, $inside, READ_ONLY | $inert) }
}

# Each volume is four fields: source, target, whether it is read-only, and whether it follows the host's later mounts.
sub volumes {
    my @fields = all($_[0], 'volume');
    return map { [@fields[4 * $_ .. 4 * $_ + 3]] } 0 .. @fields / 4 - 1;
}

sub change_root {
    my ($request) = @_;
    my $root = one($request, 'root');
    my @system = all($request, 'read-only');
    list_host_mounts();
    bind_tree($root, $root =~ m{^(.*)(/[^/]+)$}s, NO_SUID | NO_DEV);
    for my $volume (volumes($request)) {
        my ($source, $inside) = @$volume;
        # A mount point that the host's read-only folders lack must be there before they are.
        mount_point($root, $inside, !-d $source)
            if (grep { index($inside, "$_/") == 0 } @system) && !(-e $inside && real_path($inside) eq $inside);
    }
    show_system($root, one($request, 'overlay'), @system);
    make_devices($root);
    show_kernel($request, $root);
    for my $volume (volumes($request)) {
        my ($source, $inside, $read_only, $follows_host) = @$volume;
        my $flags = NO_SUID | ($read_only ? READ_ONLY : 0) | ($source =~ m{^/dev(/|$)} ? 0 : NO_DEV);
        my $top = bind_tree($source, $root, $inside, $flags);
        mount(0, $top, 0, PRIVATE | RECURSIVE) unless $follows_host;
    }
    mount(0, mount_point($root, 'dev'), 0, BIND | REMOUNT | READ_ONLY | NO_SUID | NO_DEV | NO_EXEC)
        unless grep { $_->[1] eq '/dev' } volumes($request);
    chdir $root or die "cannot enter $root: $!\n";
    call('pivot_root', 'change the root', '.', '.');
    call('umount', 'leave the old root', '.', DETACH);
}

1;
