# A small web server in a container, with a Consul service and an HTTP check.
job "hello-docker" {
  group "web" {
    network {
      port "http" {
        to = 8080
      }
    }

    update {
      min_healthy_time = "1s"
    }

    service {
      name = "hello-docker"
      port = "http"

      check {
        name     = "answers"
        type     = "http"
        path     = "/"
        interval = "2s"
        timeout  = "1s"
      }
    }

    task "server" {
      driver = "docker"

      config {
        image   = "busybox:1.37"
        ports   = ["http"]
        command = "httpd"
        args    = ["-f", "-p", "8080", "-h", "/local"]
      }

      template {
        destination = "local/index.html"
        data        = "Hello from {{ env \"NOMAD_ALLOC_NAME\" }}\n"
      }

      resources {
        cpu    = 50
        memory = 32
      }
    }
  }
}
