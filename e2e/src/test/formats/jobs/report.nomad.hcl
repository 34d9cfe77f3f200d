# This job has finished, and the database knows it.
job "report" {
  type = "batch"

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
