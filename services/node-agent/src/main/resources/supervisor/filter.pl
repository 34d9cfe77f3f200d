# The system call filter of an isolated task. It denies what reaches past the task, or opens much of the kernel to it.
use strict;
use warnings;

use constant {
    LOAD => 0x20, IF_EQUAL => 0x15, IF_AT_LEAST => 0x35, IF_ANY_BIT => 0x45, ANSWER => 0x06,
    AT_NUMBER => 0, AT_ABI => 4, AT_FIRST_ARGUMENT => 16,
    ALLOW => 0x7fff0000, KILL_PROCESS => 0x80000000, FAIL_WITH => 0x50000, X32_CALLS => 0x40000000,
    SET_SECCOMP => 22, FILTER_MODE => 2, NEW_USER => 0x10000000, NEW_TIME => 0x80, SYS_ADMIN => 21,
    CRYPTO_SOCKET => 38, VM_SOCKET => 40,
};

my %ABIS = (
    amd64 => {id => 0xc000003e, column => 0, clone => 56, unshare => 272, clone3 => 435, socket => 41},
    arm64 => {id => 0xc00000b7, column => 1, clone => 220, unshare => 97, clone3 => 435, socket => 198},
);
my $abi = $ABIS{$ARGV[0]};

# Each row is the capabilities of which any one lifts the denial, then calls with their numbers on amd64 and arm64.
my @DENIED = (
    # Keyrings belong to a user, and tasks share theirs.
    [[], add_key => [248, 217], request_key => [249, 218], keyctl => [250, 219]],
    [[], io_uring_setup => [425, 425], io_uring_enter => [426, 426], io_uring_register => [427, 427]],
    [[], uselib => [134], ustat => [136], sysfs => [139], sysctl => [156]],
    [[SYS_ADMIN], mount => [165, 40], umount => [166, 39], pivot_root => [155, 41], setns => [308, 268],
     open_tree => [428, 428], move_mount => [429, 429], fsopen => [430, 430], fsconfig => [431, 431],
     fsmount => [432, 432], fspick => [433, 433], mount_setattr => [442, 442], open_tree_attr => [467, 467],
     swapon => [167, 224], swapoff => [168, 225], quotactl => [179, 60], quotactl_fd => [443, 443],
     sethostname => [170, 161], setdomainname => [171, 162]],
    [[2], open_by_handle_at => [304, 265]],                                                  # dac_read_search
    [[16], init_module => [175, 105], finit_module => [313, 273], delete_module => [176, 106]], # sys_module
    [[17], iopl => [172], ioperm => [173]],                                                  # sys_rawio
    [[19], userfaultfd => [323, 282]],                                                       # sys_ptrace
    [[20], acct => [163, 89]],                                                               # sys_pacct
    [[22], reboot => [169, 142], kexec_load => [246, 104], kexec_file_load => [320, 294]],   # sys_boot
    [[25], settimeofday => [164, 170], clock_settime => [227, 112]],                         # sys_time
    [[34, SYS_ADMIN], syslog => [103, 116]],                                                 # syslog
    [[38, SYS_ADMIN], perf_event_open => [298, 241]],                                        # perfmon
    [[39, SYS_ADMIN], bpf => [321, 280]],                                                    # bpf
);

sub instruction { my ($code, $operand, $if_so, $if_not) = @_; return pack 'SCCL', $code, $if_so // 0, $if_not // 0, $operand }

sub answer_if { my ($test, $operand, $answer) = @_; return instruction($test, $operand, 0, 1), instruction(ANSWER, $answer) }

# Answers one call by its first argument: it fails if any of the tests holds.
sub deny_by_argument {
    my ($number, $test, @operands) = @_;
    my @body = (instruction(LOAD, AT_FIRST_ARGUMENT), (map { answer_if($test, $_, FAIL_WITH | POSIX::EPERM) } @operands),
                instruction(ANSWER, ALLOW));
    return instruction(IF_EQUAL, $number, 0, scalar @body), @body;
}

sub filter_for {
    my ($capabilities) = @_;
    # Another ABI has other numbers, so nothing below would hold for it.
    my @program = (instruction(LOAD, AT_ABI), instruction(IF_EQUAL, $abi->{id}, 1, 0), instruction(ANSWER, KILL_PROCESS),
                   instruction(LOAD, AT_NUMBER), answer_if(IF_AT_LEAST, X32_CALLS, FAIL_WITH | POSIX::ENOSYS));
    for my $row (@DENIED) {
        my ($lifted_by, %calls) = @$row;
        next if grep { $capabilities >> $_ & 1 } @$lifted_by;
        push @program, map { answer_if(IF_EQUAL, $_, FAIL_WITH | POSIX::EPERM) }
            grep { defined } map { $_->[$abi->{column}] } values %calls;
    }
    push @program, deny_by_argument($abi->{socket}, IF_EQUAL, CRYPTO_SOCKET, VM_SOCKET);
    unless ($capabilities >> SYS_ADMIN & 1) {
        my $namespaces = NEW_USER | NEW_MOUNT | NEW_CGROUP | NEW_UTS | NEW_IPC | NEW_PID | NEW_NET;
        # A filter cannot read clone3's flags. Told that there is no such call, libraries use clone.
        push @program, answer_if(IF_EQUAL, $abi->{clone3}, FAIL_WITH | POSIX::ENOSYS),
            deny_by_argument($abi->{clone}, IF_ANY_BIT, $namespaces),
            deny_by_argument($abi->{unshare}, IF_ANY_BIT, $namespaces | NEW_TIME);
    }
    return @program, instruction(ANSWER, ALLOW);
}

sub filter_calls {
    my ($capabilities) = @_;
    my @program = filter_for($capabilities);
    my $bytes = join '', @program;
    call('prctl', 'filter system calls', SET_SECCOMP, FILTER_MODE, pack('S x6 P', scalar @program, $bytes), 0, 0);
}

1;
