package dev.caravan.rig;

import java.nio.file.Path;

/** These job files make each task write its start to {@code starts}, and each server serve its allocation's id. */
public record RigJobs(Path starts) {
    static final int INSTANCES = 3;

    /** An anchor runs on each node, and is kept however long its node is silent, so nothing may ever stop it. */
    public String anchor() {
        return job(
                "anchor",
                "system",
                0,
                "disconnect {\n lost_after = \"24h\"\n replace = false\n}" + service("anchor"),
                serve());
    }

    String server(String name, int stamp) {
        return job(name, "service", stamp, """
                count = %d
                update {
                  max_parallel     = 2
                  min_healthy_time = "1s"
                }
                """.formatted(INSTANCES) + service(name), serve());
    }

    String batch(String name) {
        return job(name, "batch", 0, "", "sleep 1");
    }

    /** Each dispatch of this job runs once on every node. */
    public String parameterized(String name) {
        return job(name, "sysbatch", 0, "", "sleep 1").replaceFirst("\\{", "{\n  parameterized {}");
    }

    /** This job asks for a node that does not exist, and has a setting that is not supported. */
    public String hopeless() {
        return job("hopeless", "service", 0, """
                constraint {
                  attribute = meta.planet
                  value     = "mars"
                }
                network { mbits = 10 }
                """, serve());
    }

    private static String serve() {
        return "echo $NOMAD_ALLOC_ID >$NOMAD_TASK_DIR/index.html; exec busybox httpd -f -p $NOMAD_PORT_http -h $NOMAD_TASK_DIR";
    }

    private static String service(String name) {
        return """

                network {
                  port "http" {}
                }
                service {
                  name = "%s"
                  port = "http"
                  check {
                    type     = "tcp"
                    interval = "1s"
                    timeout  = "1s"
                  }
                }
                """.formatted(name);
    }

    private String job(String name, String type, int stamp, String group, String script) {
        String reschedule = type.startsWith("sys") ? "" : """
                reschedule {
                  attempts       = 0
                  unlimited      = true
                  delay          = "5s"
                  delay_function = "constant"
                }""";
        return """
                job "%s" {
                  type = "%s"
                  group "main" {
                    %s
                    %s
                    restart { delay = "1s" }
                    ephemeral_disk { size = 10 }
                    task "app" {
                      driver = "raw_exec"
                      env { STAMP = "%d" }
                      config {
                        command = "/bin/sh"
                        args    = ["-c", "echo $NOMAD_JOB_ID $NOMAD_ALLOC_ID $$ >>%s; %s"]
                      }
                      logs {
                        max_files     = 1
                        max_file_size = 1
                      }
                      resources {
                        cpu    = 10
                        memory = 32
                      }
                    }
                  }
                }
                """.formatted(name, type, group, reschedule, stamp, starts, script);
    }
}
