package dev.caravan.model.job;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.caravan.model.format.Default;
import dev.caravan.model.job.declare.Hcl;
import dev.caravan.model.job.declare.OneOf;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A template is a file rendered into a task's directory. */
public record Template(
        @Hcl("source") String sourcePath,
        @Hcl("destination") String destPath,
        @Hcl("data") String embeddedTmpl,

        @Default("restart") @OneOf({"noop", "restart", "signal", "script"})
        String changeMode,

        @Nullable ChangeScript changeScript,
        String changeSignal,
        @Default("false") boolean once,
        @Default("5s") Duration splay,
        @Default("0644") String perms,
        @Nullable Integer uid,
        @Nullable Integer gid,
        @Hcl("left_delimiter") @Default("{{") String leftDelim,
        @Hcl("right_delimiter") @Default("}}") String rightDelim,
        @Hcl("env") @Default("false") boolean envvars,
        @Default("0") Duration vaultGrace,
        @Hcl("wait") @JsonProperty("Wait") @Nullable TemplateWait quiescence,
        @Hcl("error_on_missing_key") @Default("false") boolean errMissingKey) {}
