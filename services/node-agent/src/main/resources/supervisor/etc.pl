# Gives a task that sees the host's own /etc its own resolv.conf and hosts.
use strict;
use warnings;

our $syscall;

sub names_in {
    my ($folder) = @_;
    opendir(my $listing, $folder) or die "cannot list $folder: $!\n";
    return grep { !/^\.\.?$/ } readdir $listing;
}

# Mounts each file of the folder over its namesake in /etc. A link is itself covered, so that its target may change.
sub cover_etc {
    my ($folder) = @_;
    for my $name (names_in($folder)) {
        sysopen(my $hosts, "/etc/$name", O_PATH | O_NOFOLLOW) or die "cannot open /etc/$name: $!\n";
        next if join(' ', (stat $hosts)[0, 1]) eq join(' ', (stat "$folder/$name")[0, 1]);
        mount("$folder/$name", $hosts, 0, BIND);
    }
}

# The kernel drops a mount whose file the host replaces, and tells of it through mountinfo. The child that is started here
# then mounts again. It ends with the task's other children.
sub keep_etc_covered {
    my ($folder, $task) = @_;
    in_child(sub {
        syscall($syscall->{prctl}, PARENT_DEATH_SIGNAL, POSIX::SIGKILL, 0, 0, 0);
        POSIX::close($_) for 3 .. 31;
        eval { join_namespaces("/proc/$task/ns/mnt"); 1 } or return;
        open(my $mounts, '<', '/proc/self/mountinfo') or die "cannot watch mounts: $!\n";
        while (1) {
            # A file that was deleted cannot be covered until its successor is there.
            my $covered = eval { cover_etc($folder); 1 };
            vec(my $changed = '', fileno $mounts, 1) = 1;
            select undef, undef, $changed, $covered ? undef : 0.1;
        }
    });
}

1;
