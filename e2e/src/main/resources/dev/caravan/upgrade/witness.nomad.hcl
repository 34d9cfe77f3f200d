# The task writes three files in alloc/data: "diary" has its starts and signals, "secrets" each set of secrets that it
# has held, and "calls" the outcome of each call through the mesh.
job "@NAME@" {
  type = "system"

  group "main" {
    network {
      mode = "bridge"
    }

    service {
      name = "@NAME@"
      port = "8080"

      connect {
        sidecar_service {
          proxy {
            upstreams {
              destination_name = "@PEER@"
              local_bind_port  = 9191
            }
          }
        }
      }
    }

    task "witness" {
      driver = "@DRIVER@"

      config {
        @IMAGE@
        command = "/bin/sh"
        args    = ["${NOMAD_TASK_DIR}/witness.sh"]
      }

      vault {}

      identity {
        file = true
      }

      template {
        destination = "local/witness.sh"
        data        = <<-SCRIPT
          cd $NOMAD_ALLOC_DIR/data
          own=$NOMAD_TASK_DIR secrets=$NOMAD_SECRETS_DIR
          trap 'echo HUP $(head -n 1 $own/key) >>diary' HUP
          trap 'echo USR1 $(cat $own/variable) >>diary' USR1
          trap 'echo USR2 >>diary' USR2
          trap 'echo stop >>diary; exit' INT TERM
          echo start >>diary
          echo @NAME@ >$own/index.html
          busybox httpd -f -p 127.0.0.1:8080 -h $own &
          while sleep 1; do
            answer=$(busybox timeout 30 busybox wget -qO- http://127.0.0.1:9191/ 2>&1)
            if [ "$answer" = @PEER@ ]; then echo ok; else echo $(date +%T) $answer; fi >>calls
          done &
          while :; do
            now="$(cat $secrets/vault_token) $(cat $secrets/lease) $(cat $secrets/nomad_token)"
            [ "$now" = "$held" ] || echo "$now" >>secrets
            held=$now
            sleep 2 &
            wait $!
          done
          SCRIPT
      }

      # An agent that has lost its note draws another random value, which would show as a signal.
      template {
        destination   = "local/key"
        data          = "{{ key \"witness\" }}\n{{ sprig_randAlphaNum 16 }}\n"
        change_mode   = "signal"
        change_signal = "SIGHUP"
        splay         = "0s"
      }

      template {
        destination   = "local/variable"
        data          = "{{ with nomadVar \"nomad/jobs\" }}{{ .value }}{{ end }}"
        change_mode   = "signal"
        change_signal = "SIGUSR1"
        splay         = "0s"
      }

      template {
        destination   = "secrets/lease"
        data          = "{{ with secret \"secret/db\" }}{{ .LeaseID }}{{ end }}"
        change_mode   = "signal"
        change_signal = "SIGUSR2"
        splay         = "0s"
      }

      resources {
        cpu    = 20
        memory = 64
      }
    }
  }
}
