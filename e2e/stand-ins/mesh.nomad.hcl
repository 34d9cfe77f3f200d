# The port of "visitor" leads through both sidecars to the web server of "greeter".
variable "node" {}

job "mesh" {
  constraint {
    attribute = node.unique.name
    value     = var.node
  }

  update {
    min_healthy_time = "1s"
  }

  group "greeter" {
    network {
      mode = "bridge"
    }

    service {
      name = "greeter"
      port = "8080"
      connect {
        sidecar_service {}
      }
    }

    task "httpd" {
      driver = "exec"
      config {
        command = "busybox"
        args    = ["sh", "-c", "cd $NOMAD_TASK_DIR && echo hello >index.html && exec busybox httpd -f -p 127.0.0.1:8080"]
      }
      resources {
        cpu    = 20
        memory = 32
      }
    }
  }

  group "visitor" {
    network {
      mode = "bridge"
      port "http" {
        to = 9191
      }
    }

    service {
      name = "visitor"
      port = "http"
      connect {
        sidecar_service {
          proxy {
            upstreams {
              destination_name   = "greeter"
              local_bind_address = "0.0.0.0"
              local_bind_port    = 9191
            }
          }
        }
      }
    }

    task "idle" {
      driver = "exec"
      config {
        command = "busybox"
        args    = ["sleep", "infinity"]
      }
      resources {
        cpu    = 20
        memory = 32
      }
    }
  }
}
