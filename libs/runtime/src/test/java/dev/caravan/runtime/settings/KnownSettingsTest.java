package dev.caravan.runtime.settings;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class KnownSettingsTest {
    private final KnownSettings known = new KnownSettings(List.of(
            "caravan.api-url",
            "caravan.acl.enabled",
            "caravan.node.meta.*",
            "caravan.node.host-networks.*.cidr",
            "caravan.node.allow-caps[*]"));

    @Test
    void knownNamesPassInEverySpellingAndOthersAreNotOurs() {
        assertThat(List.of(
                        "caravan.api-url",
                        "caravan.node.meta.\"a.b\"",
                        "caravan.node.host-networks.lan.cidr",
                        "caravan.node.allow-caps",
                        "caravan.node.allow-caps[3]",
                        "quarkus.anything"))
                .allSatisfy(name -> assertThat(known.checkProperty(name)).isEmpty());
        assertThat(List.of("CARAVAN_API_URL", "CARAVAN_NODE_META_RACK", "CARAVAN_NODE_ALLOW_CAPS_0_", "PATH"))
                .allSatisfy(name -> assertThat(known.checkVariable(name)).isEmpty());
    }

    @Test
    void aSlipIsNamedWithWhatWasMeant() {
        assertThat(known.checkProperty("caravan.acl.enable").orElseThrow())
                .hasToString("caravan.acl.enable is not a setting of this service: did you mean caravan.acl.enabled?");
        assertThat(known.checkVariable("CARAVAN_APIURL").orElseThrow().meant()).contains("CARAVAN_API_URL");
        assertThat(known.checkProperty("caravan.node.host-networks.lan.cdir")).isPresent();
        assertThat(known.checkVariable("CARAVAN_COLOUR").orElseThrow().meant()).isEmpty();
    }
}
