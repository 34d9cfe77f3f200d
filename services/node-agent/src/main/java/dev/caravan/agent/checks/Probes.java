package dev.caravan.agent.checks;

import dev.caravan.agent.driver.Command;
import dev.caravan.model.alloc.CheckStatus;
import dev.caravan.workload.Probe;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** This class makes one probe of any type, within its timeout. */
final class Probes {
    /** Consul keeps this much of a check's output. */
    static final int OUTPUT_BYTES = 4096;

    private Probes() {}

    static ProbeResult run(Probe probe, Duration timeout, CheckRunner.Scripts scripts) throws InterruptedException {
        FutureTask<ProbeResult> result = inBackground(() -> switch (probe) {
            case Probe.Http http -> HttpProbe.run(http);
            case Probe.Tcp tcp -> tcp(tcp);
            case Probe.Script script -> script(scripts.start(script));
            case Probe.Grpc _, Probe.Alias _, Probe.Withheld _ ->
                ProbeResult.critical("this kind of check needs provider = \"consul\"");
        });
        try {
            return result.get(timeout.toNanos(), TimeUnit.NANOSECONDS);
        } catch (TimeoutException e) {
            return ProbeResult.critical("no answer within the timeout of " + timeout.toMillis() + " ms");
        } catch (ExecutionException e) {
            Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
            return ProbeResult.critical(Objects.requireNonNullElse(cause.getMessage(), cause.toString()));
        } finally {
            result.cancel(true);
        }
    }

    private static ProbeResult tcp(Probe.Tcp probe) throws IOException {
        try (var socket = new Socket()) {
            socket.connect(new InetSocketAddress(
                    probe.endpoint().host().toString(), probe.endpoint().port()));
            String summary = "TCP connect " + probe.endpoint().authority() + ": success";
            return new ProbeResult(CheckStatus.PASSING, summary, summary, 0);
        }
    }

    /** By Nagios' convention, which Consul follows: 0 passes, 1 warns, and anything else is critical. */
    private static ProbeResult script(Command command) throws IOException, InterruptedException, ExecutionException {
        try (command) {
            command.stdin().close();
            FutureTask<String> out = inBackground(() -> startOf(command.stdout()));
            FutureTask<String> err = inBackground(() -> startOf(command.stderr()));
            int code = command.exitCode();
            var status = code == 0 ? CheckStatus.PASSING : code == 1 ? CheckStatus.WARNING : CheckStatus.CRITICAL;
            return new ProbeResult(status, "exit code " + code, out.get() + err.get(), 0);
        }
    }

    private static String startOf(InputStream in) throws IOException {
        byte[] start = in.readNBytes(OUTPUT_BYTES);
        in.transferTo(OutputStream.nullOutputStream());
        return new String(start, StandardCharsets.UTF_8);
    }

    private static <T> FutureTask<T> inBackground(Callable<T> work) {
        var task = new FutureTask<>(work);
        Thread.startVirtualThread(task);
        return task;
    }
}
