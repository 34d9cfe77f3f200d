package dev.caravan.model.names;

import dev.caravan.model.id.JobKey;
import dev.caravan.model.id.SpecHash;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;

/**
 * A service claim lets one job use one name in Consul.
 *
 * @param name as {@link ServiceNameKey} gives it
 * @param since ranks the claims on a name: the namespace of the lowest owns it
 * @param approved the job's submitter could also submit jobs in the owning namespace
 * @param limitedTo if not empty, the only specifications that it holds for, since a later one's submitter had no right
 *     to the name
 */
@RecordBuilder
public record ServiceClaim(String name, JobKey job, long since, boolean approved, List<SpecHash> limitedTo)
        implements ServiceClaimBuilder.With {
    public static String key(String name, JobKey job) {
        return name + "/" + job;
    }

    public boolean covers(SpecHash spec) {
        return limitedTo.isEmpty() || limitedTo.contains(spec);
    }
}
