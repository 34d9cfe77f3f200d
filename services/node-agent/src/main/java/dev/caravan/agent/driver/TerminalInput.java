package dev.caravan.agent.driver;

import java.io.IOException;
import java.io.OutputStream;

/** Terminal input is what a user types into a command's terminal. It has no end, so closing it types Ctrl-D. */
public final class TerminalInput extends OutputStream {
    public interface Keys {
        void type(byte[] bytes, int from, int length) throws IOException;
    }

    private static final int END_OF_TRANSMISSION = 4;

    private final Keys keys;

    public TerminalInput(Keys keys) {
        this.keys = keys;
    }

    @Override
    public void write(int one) throws IOException {
        keys.type(new byte[] {(byte) one}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int from, int length) throws IOException {
        keys.type(bytes, from, length);
    }

    @Override
    public void close() throws IOException {
        write(END_OF_TRANSMISSION);
    }
}
