# Turns a forked process into the task: its cgroups, namespaces, user and capabilities.
use strict;
use warnings;

our $syscall;

sub join_cgroup {
    my ($cgroup) = @_;
    # On v1, "tasks" moves this lone thread without the machine-wide lock that cgroup.procs takes.
    my $file = -e "$cgroup/tasks" ? "$cgroup/tasks" : "$cgroup/cgroup.procs";
    open(my $members, '>', $file) or return 0;
    return syswrite $members, "0\n";
}

sub join_namespaces {
    # All are opened first, because joining a mount namespace hides the rest.
    my @handles = map { open(my $handle, '<', $_) or die "cannot open $_: $!\n"; $handle } @_;
    call('setns', 'join a namespace', fileno $_, 0) for @handles;
}

sub make_namespaces {
    my ($request) = @_;
    if (defined(my $hostname = one($request, 'hostname'))) {
        call('unshare', 'make a UTS namespace', NEW_UTS);
        call('sethostname', 'set the hostname', "$hostname", length $hostname);
    }
    call('unshare', 'make an IPC namespace', NEW_IPC) if one($request, 'own-ipc');
    return unless one($request, 'overlay') || one($request, 'root');
    call('unshare', 'make a mount namespace', NEW_MOUNT);
    mount(0, '/', 0, SLAVE | RECURSIVE);
    one($request, 'root') ? change_root($request) : cover_etc(one($request, 'overlay'));
}

sub change_user {
    my ($request) = @_;
    defined(my $uid = one($request, 'uid')) or return;
    my @groups = all($request, 'gid');
    $) = "$groups[0] @groups";
    (POSIX::setgid($groups[0]) && POSIX::setuid($uid)) or die "cannot become user $uid: $!\n";
}

sub drop_privileges {
    my ($request) = @_;
    defined(my $kept = one($request, 'capabilities')) or return change_user($request);
    # The kernel refuses the numbers past its last capability.
    syscall($syscall->{prctl}, DROP_CAPABILITY, $_, 0, 0, 0) for grep { !($kept >> $_ & 1) } 0 .. 63;
    call('prctl', 'forbid new privileges', NO_NEW_PRIVILEGES, 1, 0, 0, 0);
    call('prctl', 'keep capabilities', KEEP_CAPABILITIES, 1, 0, 0, 0);
    change_user($request);
    call('capset', "set the task's capabilities", pack('Li', CAPABILITIES_V3, 0),
         pack('L6', ($kept & 0xffffffff) x 3, ($kept >> 32) x 3));
    # Only ambient capabilities outlast an exec by a user other than root.
    call('prctl', 'pass on a capability', AMBIENT, RAISE, $_, 0, 0) for grep { $kept >> $_ & 1 } 0 .. 63;
    filter_calls($kept);
}

# Also undoes the protection from the out-of-memory killer that an operator may have given the agent.
sub join_limits {
    my ($request) = @_;
    join_cgroup($_) or die "cannot join the cgroup $_: $!\n" for all($request, 'cgroup');
    open(my $score, '>', '/proc/self/oom_score_adj') or return;
    syswrite $score, one($request, 'oom-score');
}

sub become {
    my ($request) = @_;
    umask 022;
    make_namespaces($request);
    drop_privileges($request);
    # Set last, because a change of user clears it.
    call('prctl', 'follow the supervisor', PARENT_DEATH_SIGNAL, POSIX::SIGKILL, 0, 0, 0);
    my $folder = one($request, 'cwd');
    chdir $folder or die "cannot enter $folder: $!\n";
    %ENV = map { split /=/, $_, 2 } all($request, 'env');
    $SIG{$_} = 'DEFAULT' for qw(HUP INT QUIT PIPE TERM CHLD USR1 USR2 TSTP TTIN TTOU);
    POSIX::sigprocmask(POSIX::SIG_SETMASK, POSIX::SigSet->new);
    my @words = all($request, 'word');
    my ($own) = grep { -f } map { "$_/$words[0]" } $words[0] =~ m{^/} ? () : all($request, 'search');
    no warnings 'exec';
    exec { $own // $words[0] } @words or die "cannot run $words[0]: $!\n";
}

1;
