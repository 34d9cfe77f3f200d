# This job leaves a blocked evaluation.
job "unplaceable" {
  type = "batch"

  constraint {
    attribute = "${meta.planet}"
    value     = "mars"
  }

  group "main" {
    task "work" {
      driver = "raw_exec"

      config {
        command = "/bin/sh"
        args    = ["-c", "echo started >>$NOMAD_ALLOC_DIR/data/starts"]
      }
    }
  }
}
