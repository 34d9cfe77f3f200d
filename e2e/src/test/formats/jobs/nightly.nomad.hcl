# This job is launched only by force, since its schedule is far off.
job "nightly" {
  type = "batch"

  periodic {
    crons = ["0 0 0 1 1 * 2099"]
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
