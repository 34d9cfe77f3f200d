package dev.caravan.jobspec.file;

import dev.caravan.hcl.BodySchema;
import dev.caravan.jobspec.draft.Phrases;
import dev.caravan.jobspec.schema.Member;
import dev.caravan.jobspec.schema.MemberKind;
import dev.caravan.jobspec.schema.Shape;
import dev.caravan.model.job.Check;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.Network;
import dev.caravan.model.job.Resources;
import dev.caravan.model.job.Service;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** HCL schemas restate the job model's declaration as the HCL reader wants it. */
final class HclSchemas {
    static final BodySchema FILE = BodySchema.builder().block("job", "name").build();

    private static final Map<String, Class<?>> HOMES = homes();

    private static final ClassValue<BodySchema> SCHEMAS = new ClassValue<>() {
        @Override
        protected BodySchema computeValue(Class<?> type) {
            return schema(Shape.of(type));
        }
    };

    private HclSchemas() {}

    static BodySchema of(Shape shape) {
        return SCHEMAS.get(shape.type());
    }

    /** Says where a name belongs, if it is right in some other block. */
    static @Nullable String home(String name) {
        if (name.equals("vault_token") || name.equals("consul_token")) {
            return "a job no longer carries tokens: remove this line";
        }
        List<String> homes = HOMES.entrySet().stream()
                .filter(home -> Shape.of(home.getValue()).inHcl(name) != null)
                .map(Map.Entry::getKey)
                .toList();
        return homes.isEmpty() ? null : Phrases.quote(name) + " belongs in a " + Phrases.either(homes) + " block";
    }

    private static BodySchema schema(Shape shape) {
        BodySchema.Builder schema = BodySchema.builder();
        for (Member member : shape.members()) {
            if (!member.inHcl()) {
                continue;
            }
            if (!member.kind().holdsBlocks() && member.kind() != MemberKind.FREE_MAP) {
                schema.attribute(member.hclName());
            }
            if (member.kind().isMap()) {
                schema.block(member.hclName());
            } else if (member.kind().holdsBlocks()) {
                schema.block(member.hclName(), labels(member));
            }
        }
        return schema.build();
    }

    private static String[] labels(Member member) {
        if (member.jsonName().equals("ScalingPolicies")) {
            return new String[] {"resource"};
        }
        return member.holdsLabelled() ? new String[] {"name"} : new String[0];
    }

    private static Map<String, Class<?>> homes() {
        var homes = new LinkedHashMap<String, Class<?>>();
        homes.put("job", Job.class);
        homes.put("group", TaskGroup.class);
        homes.put("task", Task.class);
        homes.put("resources", Resources.class);
        homes.put("network", Network.class);
        homes.put("service", Service.class);
        homes.put("check", Check.class);
        return homes;
    }
}
