# This job's data follows it from a drained node, and its service is in the built-in catalog.
job "mover" {
  update {
    min_healthy_time = "1s"
  }

  group "main" {
    migrate {
      min_healthy_time = "1s"
    }

    ephemeral_disk {
      sticky  = true
      migrate = true
    }

    network {
      port "http" {}
    }

    service {
      name     = "mover"
      provider = "nomad"
      port     = "http"
      tags     = ["built-in"]
    }

    task "work" {
      driver = "raw_exec"

      config {
        command = "/bin/sh"
        args    = ["-c", "echo started >>$NOMAD_ALLOC_DIR/data/starts; exec sleep 1000000"]
      }
    }
  }
}
