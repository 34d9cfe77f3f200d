# Makes and removes the agent's mounts. One process does them all, since a fork costs several times what a mount does.
use strict;
use warnings;

our $syscall;

sub unmount {
    my ($path) = @_;
    my $no_follow = 8;
    1 while syscall($syscall->{umount}, $path, DETACH | $no_follow) == 0;
}

sub add_netns {
    my ($path) = @_;
    open(my $placeholder, '>', $path) or die "cannot make $path: $!\n";
    call('unshare', 'make a network namespace', NEW_NET);
    mount('/proc/self/ns/net', $path, 0, BIND);
}

sub remove_netns {
    my ($path) = @_;
    unmount($path);
    (unlink $path or !-e $path) or die "cannot remove $path: $!\n";
}

sub add_tmpfs {
    my ($path, $megabytes) = @_;
    my ($parent, $name) = $path =~ m{^(.*)(/[^/]+)$}s;
    my $folder = mount_point($parent, $name);
    return if (stat $folder)[0] != (stat $parent)[0];
    mount('tmpfs', $folder, 'tmpfs', NO_SUID | NO_DEV | NO_EXEC, "mode=777,size=${megabytes}m");
}

# The source is mounted by its handle, so a link that a task puts on its path afterwards changes nothing.
sub add_bind {
    my ($top, $inside, $is_file, $target) = @_;
    my $source = mount_point($top, $inside, $is_file);
    mount(path_of($source), mount_point($target =~ m{^(.*)(/[^/]+)$}s, $is_file), 0, BIND | RECURSIVE);
    # Otherwise removing it would also remove the mounts below the source.
    mount(0, $target, 0, SLAVE | RECURSIVE);
}

my %CHORES = ('add-netns' => \&add_netns, 'remove-netns' => \&remove_netns, 'add-tmpfs' => \&add_tmpfs,
              'add-bind' => \&add_bind, unmount => \&unmount);

sub do_chore {
    my ($agent, $request) = @_;
    syswrite $agent, eval { $CHORES{one($request, 'chore')}->(all($request, 'operand')); "done\n" } // $@;
}

sub serve_chore {
    my ($agent) = @_;
    my $request = read_request($agent);
    return do_chore($agent, $request) unless one($request, 'chore') eq 'add-netns';
    # Whoever makes a namespace is in it, and keeps it alive.
    in_child(sub { do_chore($agent, $request) });
}

1;
