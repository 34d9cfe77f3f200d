package dev.caravan.agent.checks;

import dev.caravan.model.alloc.CheckStatus;

/**
 * A probe result is what one probe of a check found.
 *
 * @param summary may be made public
 * @param output a script's or a server's own words, which may not
 * @param statusCode of an HTTP answer, or 0
 */
public record ProbeResult(CheckStatus status, String summary, String output, int statusCode) {
    static ProbeResult critical(String summary) {
        return new ProbeResult(CheckStatus.CRITICAL, summary, summary, 0);
    }
}
