# One run's supervisor: it claims the run, starts the task, serves the agent, and saves the outcome.
use strict;
use warnings;

our $syscall;

# The connections to agents. They close only when this process ends, which tells an agent that the outcome is saved.
my @agents;
# Whether a SIGTERM has come, as it does to every process when the machine goes down. So the task has its own.
my $interrupted = 0;

# A PID namespace needs a first process, which reaps orphans. The task is not it: that one would ignore signals.
sub start_init {
    call('unshare', 'make a PID namespace', NEW_PID);
    my $pid = fork // die "cannot fork: $!\n";
    return if $pid;
    syscall($syscall->{prctl}, PARENT_DEATH_SIGNAL, POSIX::SIGKILL, 0, 0, 0);
    POSIX::close($_) for 3 .. 31;
    $SIG{CHLD} = 'IGNORE';
    sleep while 1;
}

sub start_task {
    my ($request, @logs) = @_;
    start_init() if one($request, 'own-pids');
    my @outputs;
    for my $log (@logs) {
        pipe($log->{pipe}, my $output) or die "cannot make a pipe: $!\n";
        fcntl($log->{pipe}, F_SETFL, O_NONBLOCK);
        # So that the task can open /dev/stdout.
        chown one($request, 'uid'), -1, $output if defined one($request, 'uid');
        push @outputs, $output;
    }
    pipe(my $complaints, my $complain) or die "cannot make a pipe: $!\n";
    my $pid = fork // die "cannot fork: $!\n";
    if (!$pid) {
        eval {
            POSIX::setsid();
            POSIX::dup2(fileno $outputs[$_], $_ + 1) for 0, 1;
            join_limits($request);
            join_namespaces(all($request, 'namespace'));
            become($request);
        };
        syswrite $complain, $@;
        POSIX::_exit(127);
    }
    close $_ for $complain, @outputs;
    sysread $complaints, my $complaint, 900;
    die $complaint if length $complaint;
    keep_etc_covered(one($request, 'overlay'), $pid) if one($request, 'overlay') && !one($request, 'root');
    return $pid;
}

sub children {
    if (open(my $list, '<', "/proc/$$/task/$$/children")) { return split ' ', <$list> // '' }
    return grep { my $stat; open($stat, '<', "/proc/$_/stat") && (<$stat> // '') =~ /.*\) \S (\d+)/s && $1 == $$ }
        map { m{(\d+)$} } glob '/proc/[0-9]*';
}

# Orphans come to this process, so when it has no child left, nothing of the task is left.
sub kill_children {
    while ((my $pid = waitpid -1, POSIX::WNOHANG) >= 0) {
        next if $pid;
        kill('KILL', children()) ? waitpid(-1, 0) : last;
    }
}

# Serves the agent, whichever process that is by now, until the task has exited. Returns its wait status.
sub watch {
    my ($request, $task, $listener, $signals, @logs) = @_;
    syswrite $agents[0], "started $$ $task\n";
    while (1) {
        for my $ready (readable(@agents, $listener, $signals, map { $_->{pipe} } @logs)) {
            if ($ready == $signals) {
                sysread $signals, my $signal, 128;
                $interrupted = 1 if unpack('L', $signal) == POSIX::SIGTERM;
                while ((my $pid = waitpid -1, POSIX::WNOHANG) > 0) { return $? if $pid == $task }
            } elsif ($ready == $listener) {
                accept(my $agent, $listener) or next;
                push @agents, $agent;
                syswrite $agent, "started $$ $task\n";
            } elsif (grep { $_ == $ready } @agents) {
                # An order is DESCRIBE, or a signal's name padded to eight bytes.
                if (!sysread $ready, my $order, 8) { @agents = grep { $_ != $ready } @agents }
                elsif ($order eq 'DESCRIBE') { send_request($ready, $request) }
                else { kill $order =~ s/ +$//r, $task }
            } else {
                pump($_) for grep { $_->{pipe} && $_->{pipe} == $ready } @logs;
            }
        }
    }
}

sub watch_signals {
    POSIX::sigprocmask(POSIX::SIG_BLOCK, POSIX::SigSet->new(POSIX::SIGCHLD, POSIX::SIGTERM));
    my $mask = pack 'Q', 1 << (POSIX::SIGCHLD - 1) | 1 << (POSIX::SIGTERM - 1);
    my $fd = call('signalfd', 'watch for signals', -1, $mask, 8, 0);
    open(my $signals, '<&=', $fd) or die "cannot watch for signals: $!\n";
    fcntl($signals, F_SETFD, FD_CLOEXEC);
    return $signals;
}

sub supervise {
    @agents = @_;
    my $request = read_request($agents[0]);
    my $run = one($request, 'run');
    # The link is the claim. Only one supervisor can make it, so a run starts once however often it is asked for.
    my $listener = listen_at("$$.new");
    my $claimed = link "$$.new", "$run.sock";
    unlink "$$.new";
    return syswrite $agents[0], "taken\n" unless $claimed;
    my @logs;
    my $outcome = eval {
        call('prctl', 'adopt orphans', SUBREAPER, 1, 0, 0, 0);
        my $signals = watch_signals();
        @logs = map { open_log($request, $_) } qw(stdout stderr);
        my $task = start_task($request, @logs);
        my $status = watch($request, $task, $listener, $signals, @logs);
        kill 'KILL', -$task;
        sprintf 'exited %d %d %d', $status >> 8, $status & 127, $interrupted;
    } // 'failed ' . $@ =~ s/\s+$//r;
    kill_children();
    for my $log (@logs) { 1 while $log->{pipe} && pump($log) }
    # A link holds its text whole or not at all.
    symlink $outcome, "$run.exit";
}

1;
