# Copies a task's output to its numbered log files.
use strict;
use warnings;

sub open_log {
    my ($request, $stream) = @_;
    my $log = {map { $_ => one($request, "log-$_") } qw(folder files bytes line)};
    return $log unless defined $log->{folder};
    $log->{prefix} = one($request, 'log-name') . ".$stream.";
    # Tasks can write beside the logs, so the folder is held open and no link is followed.
    sysopen($log->{held}, $log->{folder}, O_RDONLY | O_DIRECTORY | O_NOFOLLOW) or die "cannot open the logs: $!\n";
    $log->{folder} = path_of($log->{held});
    opendir(my $listing, $log->{folder}) or die "cannot list the logs: $!\n";
    my ($last) = sort { $b <=> $a } map { /^\Q$log->{prefix}\E(\d{1,15})$/ } readdir $listing;
    turn_log($log, $last // 0);
    return $log;
}

sub turn_log {
    my ($log, $index) = @_;
    my $stem = "$log->{folder}/$log->{prefix}";
    unlink $stem . ($index - $log->{files}) if $index >= $log->{files};
    sysopen(my $file, $stem . $index, O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_NONBLOCK, 0644)
        or return delete $log->{file};
    @$log{qw(index file size)} = ($index, $file, -s $file || 0);
    $log->{full} = $log->{size} > $log->{bytes} - $log->{line};
    return 1;
}

# Moves what waits in a pipe to its log. A full disk loses output, but never stops the task. A file ends with the first
# line that ends near its limit, so only a very long line is split, and none is held back.
sub pump {
    my ($log) = @_;
    my $count = sysread $log->{pipe}, my $bytes, 65536;
    delete $log->{pipe} if defined $count && $count == 0;
    while ($count && length $bytes && defined $log->{prefix}) {
        ($log->{file} || turn_log($log, $log->{index} // 0)) or last;
        if ($log->{full}) { turn_log($log, $log->{index} + 1) ? next : last }
        my $room = $log->{bytes} - $log->{size};
        my $end = index $bytes, "\n", $room - $log->{line};
        my $ends = $end >= 0 && $end < $room;
        my $part = substr $bytes, 0, $ends ? $end + 1 : $room, '';
        my $written = syswrite($log->{file}, $part) // 0;
        $log->{size} += $written;
        $log->{full} = $written == length $part && ($ends || $written == $room);
    }
    return $count;
}

1;
