package dev.caravan.agent.linux;

import dev.caravan.agent.driver.Command;
import dev.caravan.agent.driver.TerminalInput;
import dev.caravan.agent.driver.WindowSize;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * A process command runs beside a process task. Keys and sizes for a terminal go to supervisor.pl in the frames that it
 * describes.
 */
final class ProcessCommand implements Command {
    private static final int LONGEST_FRAME = 4096;

    private final Process process;
    private final boolean terminal;

    ProcessCommand(SupervisorLauncher launcher, SupervisorRequest request, boolean terminal) throws IOException {
        this.terminal = terminal;
        process = launcher.start("enter", List.of());
        send(request.bytes());
    }

    @Override
    public OutputStream stdin() {
        return terminal ? new TerminalInput(this::type) : process.getOutputStream();
    }

    @Override
    public InputStream stdout() {
        return process.getInputStream();
    }

    @Override
    public InputStream stderr() {
        return process.getErrorStream();
    }

    @Override
    public void resize(WindowSize size) throws IOException {
        if (terminal) {
            send(frame('w', size.rows(), size.columns(), 0).array());
        }
    }

    @Override
    public int exitCode() throws InterruptedException {
        return process.waitFor();
    }

    @Override
    public void close() {
        process.toHandle().destroy();
    }

    private void type(byte[] keys, int from, int length) throws IOException {
        for (int done = 0; done < length; done += LONGEST_FRAME) {
            int count = Math.min(LONGEST_FRAME, length - done);
            send(frame('k', 0, count, count).put(keys, from + done, count).array());
        }
    }

    private static ByteBuffer frame(char kind, int first, int second, int room) {
        return ByteBuffer.allocate(5 + room)
                .put((byte) kind)
                .putShort((short) first)
                .putShort((short) second);
    }

    private synchronized void send(byte[] bytes) throws IOException {
        process.getOutputStream().write(bytes);
        process.getOutputStream().flush();
    }
}
