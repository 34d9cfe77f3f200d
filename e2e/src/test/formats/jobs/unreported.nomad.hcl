# This job finishes while job-api is away, so only its agent knows.
job "unreported" {
  type = "batch"

  group "main" {
    task "work" {
      driver = "raw_exec"

      config {
        command = "/bin/sh"
        args    = ["-c", "echo started >>$NOMAD_ALLOC_DIR/data/starts; until [ -e $NOMAD_ALLOC_DIR/data/finish ]; do sleep 0.2; done"]
      }
    }
  }
}
