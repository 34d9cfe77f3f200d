# This job fails for good.
job "failing" {
  type = "batch"

  reschedule {
    attempts  = 0
    unlimited = false
  }

  group "main" {
    task "work" {
      driver = "raw_exec"

      config {
        command = "/bin/sh"
        args    = ["-c", "echo started >>$NOMAD_ALLOC_DIR/data/starts; exit 3"]
      }

      restart {
        attempts = 0
        mode     = "fail"
      }
    }
  }
}
