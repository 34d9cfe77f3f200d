variable "driver" {}
variable "mode" {}
variable "node" {}

job "NAME" {
  constraint {
    attribute = node.unique.name
    operator  = "regexp"
    value     = var.node
  }

  update {
    min_healthy_time  = "1s"
    healthy_deadline  = "90s"
    progress_deadline = "2m"
  }

  group "web" {
    network {
      mode = var.mode
      port "http" {}
    }

    service {
      name = "NAME"
      port = "http"
      check {
        type     = "http"
        path     = "/"
        interval = "1s"
        timeout  = "1s"
      }
    }

    task "httpd" {
      driver = var.driver
      config {
        image   = var.driver == "docker" ? "lab/busybox:1" : null
        ports   = var.driver == "docker" ? ["http"] : null
        command = "busybox"
        args = ["sh", "-c", <<-SCRIPT
          cd $NOMAD_TASK_DIR
          cat /proc/sys/kernel/random/uuid >index.html
          exec busybox httpd -f -p $NOMAD_PORT_http
        SCRIPT
        ]
      }
      template {
        destination = "local/colour"
        data        = "{{ key \"FOLDER/colour\" }}"
        change_mode = "noop"
      }
      # These lists never change, unless Consul leaves out what it will not show. The task would then restart.
      template {
        destination = "local/lists"
        data        = "{{ range ls \"FOLDER/fixed\" }}{{ .Key }}{{ end }} {{ len (service \"consul|any\") }}"
        splay       = "0s"
      }
      resources {
        cpu    = 20
        memory = 32
      }
    }
  }
}
