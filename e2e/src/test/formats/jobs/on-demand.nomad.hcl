# This job is dispatched once.
job "on-demand" {
  type = "batch"

  parameterized {
    payload       = "required"
    meta_required = ["customer"]
  }

  group "main" {
    task "work" {
      driver = "raw_exec"

      config {
        command = "/bin/sh"
        args    = ["-c", "echo started >>$NOMAD_ALLOC_DIR/data/starts"]
      }

      dispatch_payload {
        file = "payload"
      }
    }
  }
}
