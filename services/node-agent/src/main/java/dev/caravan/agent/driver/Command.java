package dev.caravan.agent.driver;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** A command is a further process that runs beside a task. Both outputs must be read, or it may block. */
public interface Command extends AutoCloseable {
    OutputStream stdin();

    InputStream stdout();

    InputStream stderr();

    /** Does nothing to a command without a terminal. */
    void resize(WindowSize size) throws IOException;

    int exitCode() throws IOException, InterruptedException;

    /** Gives the command up, and ends it where the driver can. */
    @Override
    void close();
}
