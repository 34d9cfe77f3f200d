package dev.caravan.template;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.caravan.template.diagnostic.TemplateException;
import dev.caravan.template.query.QueryAnswer;
import dev.caravan.template.query.RenderInputs;
import dev.caravan.template.query.TemplateQuery;
import dev.caravan.template.query.TemplateQuery.Scope;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Something for templates to ask about. */
final class World {
    static final Map<TemplateQuery, QueryAnswer> ANSWERS = answers();

    private World() {}

    static GoTemplate parse(String source) {
        return GoTemplate.parse(source.getBytes(UTF_8), "", "");
    }

    static RenderInputs snapshot(Map<TemplateQuery, QueryAnswer> answers) {
        return new RenderInputs(
                answers,
                name -> Optional.of("café").filter(_ -> name.equals("NAME")),
                Instant.parse("2030-01-02T03:04:05Z"),
                "seed");
    }

    static RenderResult render(String source, Map<TemplateQuery, QueryAnswer> answers) {
        try {
            return parse(source).render(snapshot(answers), GoTemplate.Options.LENIENT);
        } catch (TemplateException e) {
            return new RenderResult.Failed(e, Set.of());
        }
    }

    /** The output, or "error: " and the message. */
    static String outcome(String source) {
        return outcome(render(source, ANSWERS));
    }

    static String outcome(RenderResult rendering) {
        return switch (rendering) {
            case RenderResult.Done done -> new String(done.content(), UTF_8);
            case RenderResult.Failed failed -> "error: " + failed.error().getMessage();
            case RenderResult.Waiting waiting -> "waiting: " + waiting.missing();
        };
    }

    static TemplateQuery key(String path) {
        return new TemplateQuery.Key(path, Scope.LOCAL);
    }

    static QueryAnswer json(String withSingleQuotes) {
        return QueryAnswer.of(withSingleQuotes.replace('\'', '"').getBytes(UTF_8));
    }

    private static Map<TemplateQuery, QueryAnswer> answers() {
        var all = new HashMap<TemplateQuery, QueryAnswer>();
        addKeys(all);
        addCatalog(all);
        addCluster(all);
        all.put(
                new TemplateQuery.Secret("kv/data/db"),
                json("{'lease_duration':60,'data':{'data':{'password':'s3cret','port':12345678}}}"));
        all.put(new TemplateQuery.SecretNames("kv"), json("{'data':{'keys':['db','api']}}"));
        all.put(new TemplateQuery.SecretNames("none"), QueryAnswer.ABSENT);
        all.put(
                new TemplateQuery.SecretWrite("pki/issue/web", Map.of("common_name", "a", "ttl", "1h")),
                json("{'data':{'certificate':'CERT','private_key':'KEY','issuing_ca':'CA','ca_chain':['CA']}}"));
        all.put(new TemplateQuery.File("local/note"), json("noted"));
        all.put(new TemplateQuery.Interfaces(), json("""
                [{'Name':'lo','Address':'127.0.0.1','Bits':8,'Flags':'up|loopback'},
                 {'Name':'eth1','Address':'192.168.5.2','Bits':24,'Flags':'up'},
                 {'Name':'eth2','Address':'8.0.0.9','Bits':24,'Flags':'up'},
                 {'Name':'eth0','Address':'10.0.0.1','Bits':24,'Flags':'up','Default':true}]"""));
        return Map.copyOf(all);
    }

    private static void addKeys(Map<TemplateQuery, QueryAnswer> all) {
        all.put(key("app/colour"), json("[{'Key':'app/colour','Value':'cmVk'}]"));
        all.put(new TemplateQuery.Key("app/colour", new Scope(Map.of("dc", "east"))), json("[{'Value':'Ymx1ZQ=='}]"));
        all.put(key("app/empty"), json("[{'Key':'app/empty','Value':null}]"));
        all.put(key("app/absent"), QueryAnswer.ABSENT);
        all.put(new TemplateQuery.Keys("none", Scope.LOCAL), QueryAnswer.ABSENT);
        all.put(new TemplateQuery.Keys("app", Scope.LOCAL), json("""
                [{'Key':'app/'},{'Key':'app/colour','Value':'cmVk'},{'Key':'app/db/'},
                 {'Key':'app/db/port','Value':'NTQzMg=='},{'Key':'app/empty'}]"""));
    }

    private static void addCatalog(Map<TemplateQuery, QueryAnswer> all) {
        all.put(new TemplateQuery.Instances("web", false, Scope.LOCAL), json("""
                [{'Node':{'Node':'oak','Address':'10.0.0.2'},'Checks':[{'Status':'passing'}],
                  'Service':{'ID':'web-1','Address':'10.9.0.2','Port':80,'Tags':['a'],'Meta':{'shard':'10'}}},
                 {'Node':{'Node':'ash','Address':'10.0.0.1'},
                  'Service':{'ID':'web-2','Port':81,'Tags':['v2','a'],'Meta':{'shard':'2'}}},
                 {'Service':{'ID':'web-3'},'Checks':[{'Status':'critical'},{'Status':'warning'}]},
                 {'Service':{'ID':'web-4'},'Checks':[{'CheckID':'_node_maintenance','Status':'critical'}]}]"""));
        all.put(new TemplateQuery.Instances("web", true, Scope.LOCAL), json("[]"));
        all.put(new TemplateQuery.Services(Scope.LOCAL), json("{'web':['v2','a'],'consul':[]}"));
        all.put(new TemplateQuery.Nodes(Scope.LOCAL), json("[{'Node':'oak'},{'Node':'ash'}]"));
        all.put(new TemplateQuery.Datacenters(), json("['east','dc1']"));
        all.put(new TemplateQuery.LocalAgent(), json("{'Config':{'NodeName':'ash'}}"));
        all.put(
                new TemplateQuery.Node("ash", Scope.LOCAL),
                json("{'Node':{'Address':'10.0.0.1'},'Services':{'web-2':{'Port':81}}}"));
        all.put(new TemplateQuery.Leaf("web"), json("{'CertPEM':'LEAF','ValidBefore':'2031-01-01T00:00:00Z'}"));
        all.put(new TemplateQuery.Roots(), json("{'Roots':[{'RootCert':'ROOT'}]}"));
    }

    private static void addCluster(Map<TemplateQuery, QueryAnswer> all) {
        all.put(new TemplateQuery.BuiltInInstances("api", ""), json("""
                [{'ID':'b','ServiceName':'api','Address':'10.0.0.2','Port':2,'Tags':['blue']},
                 {'ID':'a','ServiceName':'api','Address':'10.0.0.1','Port':1}]"""));
        all.put(new TemplateQuery.BuiltInInstances("api", "1|me"), json("[{'Port':2}]"));
        all.put(new TemplateQuery.BuiltInServices(), json("[{'Services':[{'ServiceName':'api','Tags':['blue']}]}]"));
        all.put(
                new TemplateQuery.Variable("jobs/a", ""),
                json("{'Path':'jobs/a','ModifyIndex':7,'Items':{'user':'me','pass':'s3cret'}}"));
        all.put(new TemplateQuery.Variable("jobs/a", "other"), QueryAnswer.ABSENT);
        all.put(new TemplateQuery.Variables("jobs", ""), json("[{'Namespace':'default','Path':'jobs/a'}]"));
    }
}
