package dev.caravan.jobspec.rules;

import dev.caravan.jobspec.draft.JobFindings;
import dev.caravan.model.job.Template;
import dev.caravan.template.GoTemplate;
import dev.caravan.template.diagnostic.TemplateException;
import java.nio.charset.StandardCharsets;

/**
 * These rules find a template's mistakes before it is rendered. Nomad accepts all of this, so it is only warned about.
 */
final class TemplateRules {
    private TemplateRules() {}

    static void check(Template template, JobFindings findings) {
        String data = template.embeddedTmpl();
        if (!data.isEmpty() && !template.sourcePath().isEmpty()) {
            findings.warning(template, "SourcePath", "is not read, since data is given too");
        }
        String perms = template.perms();
        if (perms.length() > 3 && perms.charAt(perms.length() - 4) != '0') {
            findings.warning(template, "Perms", "the setuid, setgid and sticky bits are never set");
        }
        // Plain text needs no parser, whose classes a short command would have to load.
        if (data.contains(template.leftDelim().isEmpty() ? "{{" : template.leftDelim())) {
            try {
                GoTemplate.parse(data.getBytes(StandardCharsets.UTF_8), template.leftDelim(), template.rightDelim());
            } catch (TemplateException e) {
                findings.warning(template, "EmbeddedTmpl", "the task will fail: at the template's " + e.getMessage());
            }
        }
    }
}
