# What the agent needs of Linux and a JVM cannot do: fork, join namespaces, and stay behind when the agent has gone.
# It is Perl because that needs no compiler, costs a task one fork, and can tell a signal from an exit code.
#
#   ARCH serve FOLDER [CGROUP...]  while the agent lives, forks a supervisor for each connection to FOLDER/launcher,
#                                  and makes or removes a mount for each connection to FOLDER/chores
#   ARCH enter                     runs one more command beside a running task
#
# A request is a 32-bit length, then keys and values, each ended by a NUL. A key may repeat.
use strict;
use warnings;

# Loaded before the rest is compiled, for their constants, and before any fork, so that supervisors share the memory.
BEGIN { require(__FILE__ =~ s{\.pl$}{/$_.pl}r) for qw(common etc root filter task logs run chores commands) }

# Out of the agent's process tree, session and cgroup, so that whatever ends the agent leaves the tasks alone.
sub detach {
    my @cgroups = @_;
    POSIX::_exit(0) if fork // die "cannot fork: $!\n";
    POSIX::setsid();
    open STDIN, '<', '/dev/null';
    open STDOUT, '>', '/dev/null';
    open STDERR, '>>', 'supervisor.log';
    join_cgroup($_) for @cgroups;
    $SIG{$_} = 'IGNORE' for qw(CHLD PIPE HUP INT);
}

# Hands each connection to $serve, until the other end of one of the lifelines closes.
sub accept_all {
    my ($listener, $serve, @lifelines) = @_;
    while (1) {
        for my $ready (readable(@lifelines, $listener)) {
            return if $ready != $listener;
            accept(my $agent, $listener) or next;
            eval { $serve->($agent); 1 } or warn $@;
        }
    }
}

sub serve {
    my ($folder, @cgroups) = @_;
    chdir $folder or die "cannot enter $folder: $!\n";
    my ($launches, $chores) = map { listen_at($_) } qw(launcher chores);
    detach(@cgroups);
    # Each of the two processes ends with the other, so the agent has only one to watch.
    socketpair(my $to_chores, my $to_launcher, AF_UNIX, SOCK_STREAM, 0) or die "cannot make a socket: $!\n";
    in_child(sub {
        close $_ for $launches, $to_chores;
        accept_all($chores, \&serve_chore, $to_launcher);
    });
    close $_ for $chores, $to_launcher;
    # The first connection only shows that the agent lives.
    alarm 60;
    accept(my $lifeline, $launches) or die "no agent came: $!\n";
    alarm 0;
    my $launch = sub {
        my ($agent) = @_;
        in_child(sub {
            close $_ for $lifeline, $launches, $to_chores;
            $SIG{CHLD} = 'DEFAULT';
            supervise($agent);
        });
    };
    accept_all($launches, $launch, $lifeline, $to_chores);
}

my (undef, $verb, @operands) = @ARGV;
$verb eq 'serve' ? serve(@operands) : enter();
