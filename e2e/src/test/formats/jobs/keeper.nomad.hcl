# At each start, "holder" writes down what it was given. Only the agent's notes can give it the same again.
job "keeper" {
  meta {
    edition = "second"
  }

  update {
    min_healthy_time = "1s"
  }

  group "main" {
    network {
      port "http" {}
    }

    service {
      name = "keeper"
      port = "http"
      tags = ["in-consul"]

      check {
        type     = "script"
        task     = "holder"
        command  = "/bin/true"
        interval = "2s"
        timeout  = "30s"
      }
    }

    task "holder" {
      driver = "raw_exec"

      config {
        command = "/bin/sh"
        args = ["-c", <<-SCRIPT
          echo $(cat local/artifact local/settings secrets/lease) $VAULT_TOKEN $NOMAD_TOKEN >>$NOMAD_ALLOC_DIR/data/given
          exec sleep 1000000
          SCRIPT
        ]
      }

      artifact {
        source = "http://${meta.artifacts}/artifact"
      }

      identity {
        env = true
      }

      vault {}

      template {
        destination = "local/settings"
        data        = "{{ with nomadVar \"nomad/jobs/keeper\" }}{{ .colour }}{{ end }} {{ sprig_randAlphaNum 16 }}\n"
      }

      template {
        destination = "secrets/lease"
        data        = "{{ with secret \"secret/db\" }}{{ .LeaseID }} {{ .Data.password }}{{ end }}\n"
      }
    }

    # The agent notes that it owes this task a signal for each new identity.
    task "renewer" {
      driver = "raw_exec"

      config {
        command = "/bin/sh"
        args    = ["-c", "trap 'touch $NOMAD_ALLOC_DIR/data/renewed' HUP; trap exit INT; while :; do sleep 1; done"]
      }

      identity {
        name          = "brief"
        aud           = ["example.test"]
        file          = true
        ttl           = "30s"
        change_mode   = "signal"
        change_signal = "SIGHUP"
      }
    }
  }
}
