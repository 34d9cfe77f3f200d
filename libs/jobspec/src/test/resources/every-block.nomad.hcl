# Uses every block of the job specification at least once, but for those that are refused.
job "observatory" {
  name        = "Observatory"
  namespace   = "science"
  type        = "batch"
  priority    = 70
  all_at_once = true
  datacenters = ["north", "south"]
  node_pool   = "telescopes"

  meta {
    owner = "night-shift"
  }

  ui {
    description = "Collects and files images"
    link {
      label = "Runbook"
      url   = "https://docs.example.test/observatory"
    }
  }

  constraint {
    attribute = "${attr.kernel.version}"
    version   = ">= 5.10"
  }

  affinity {
    attribute = "${meta.sky}"
    value     = "clear"
    weight    = 80
  }

  spread {
    attribute = "${node.datacenter}"
    target "north" {
      percent = 70
    }
  }

  periodic {
    crons            = ["0 22 * * *", "@weekly"]
    prohibit_overlap = true
    time_zone        = "Europe/Oslo"
  }

  parameterized {
    payload       = "optional"
    meta_required = ["target"]
    meta_optional = ["filter"]
  }

  reschedule {
    attempts = 2
    interval = "2h"
  }

  group "camera" {
    count          = 2
    shutdown_delay = "2s"

    constraint {
      distinct_hosts = true
    }

    consul {
      partition = "default"
    }

    disconnect {
      lost_after = "1h"
      reconcile  = "keep_original"
    }

    ephemeral_disk {
      size   = 900
      sticky = true
    }

    restart {
      attempts = 1
      mode     = "delay"
    }

    scaling {
      min = 1
      max = 4
      policy {
        cooldown = "1m"
        check "backlog" {
          query = "images_waiting"
        }
      }
    }

    volume "archive" {
      type            = "csi"
      source          = "plates"
      access_mode     = "multi-node-multi-writer"
      attachment_mode = "file-system"
      mount_options {
        fs_type     = "ext4"
        mount_flags = ["noatime"]
      }
    }

    network {
      mode     = "bridge"
      hostname = "camera"
      port "web" {
        to = 8080
      }
      port "feed" {
        static       = 7400
        host_network = "dome"
      }
      dns {
        servers = ["192.0.2.53"]
      }
      cni {
        args = { DOME = "east" }
      }
    }

    service {
      name        = "camera"
      port        = "web"
      tags        = ["live"]
      canary_tags = ["trial"]
      meta {
        lens = "wide"
      }
      canary_meta {
        lens = "narrow"
      }
      tagged_addresses {
        wan = "198.51.100.4"
      }
      weights {
        passing = 5
      }
      identity {
        aud = ["consul.io"]
        ttl = "1h"
      }
      check_restart {
        limit = 3
      }
      check {
        type     = "http"
        path     = "/ready"
        interval = "10s"
        timeout  = "2s"
        header {
          Accept = ["text/plain"]
        }
        check_restart {
          grace = "30s"
        }
      }
      connect {
        sidecar_service {
          proxy {
            upstreams {
              destination_name = "catalogue"
              local_bind_port  = 9100
              mesh_gateway {
                mode = "local"
              }
            }
            expose {
              path {
                path            = "/metrics"
                protocol        = "http"
                local_path_port = 8080
                listener_port   = "web"
              }
            }
            config {
              protocol = "http"
            }
          }
        }
        sidecar_task {
          resources {
            cpu = 50
          }
        }
      }
    }

    service {
      name = "dome-in"
      connect {
        gateway {
          proxy {
            envoy_gateway_bind_addresses "all" {
              address = "0.0.0.0"
              port    = 7500
            }
          }
          ingress {
            tls {
              enabled = true
              sds {
                cluster_name  = "certs"
                cert_resource = "dome"
              }
            }
            listener {
              port     = 7500
              protocol = "http"
              service {
                name  = "camera"
                hosts = ["camera.example.test"]
                request_headers {
                  remove = ["Cookie"]
                }
              }
            }
          }
        }
      }
    }

    service {
      name = "dome-out"
      connect {
        gateway {
          terminating {
            service {
              name = "weather"
            }
          }
        }
      }
    }

    service {
      name = "dome-link"
      port = "feed"
      connect {
        gateway {
          mesh {}
        }
      }
    }

    task "expose" {
      driver       = "docker"
      user         = "astro"
      leader       = true
      kill_timeout = "20s"
      kill_signal  = "SIGINT"

      config {
        image = "observatory/camera:3"
        ports = ["web"]
        mount {
          type   = "tmpfs"
          target = "/scratch"
          tmpfs_options {
            size = 100000
          }
        }
      }

      env {
        EXPOSURE = 30
      }

      resources {
        cores      = 1
        memory     = 512
        memory_max = 1024
        numa {
          affinity = "prefer"
        }
        device "nvidia/gpu" {
          constraint {
            attribute = "${device.attr.memory}"
            operator  = ">="
            value     = "2 GiB"
          }
        }
      }

      logs {
        max_files     = 3
        max_file_size = 5
      }

      artifact {
        source = "https://files.example.test/stars.tar.gz"
        options {
          checksum = "md5:0123456789abcdef0123456789abcdef"
        }
        headers {
          Accept = "application/gzip"
        }
      }

      template {
        data        = "site = {{ key \"site\" }}"
        destination = "local/site.conf"
        change_mode = "script"
        change_script {
          command = "/bin/reload"
        }
        wait {
          min = "2s"
          max = "8s"
        }
      }

      vault {
        role = "camera"
      }

      secret "licence" {
        provider = "nomad"
        path     = "observatory/licence"
        config {
          namespace = "science"
        }
      }

      identity {
        env = true
      }

      identity {
        name = "archive"
        aud  = ["archive.example.test"]
        ttl  = "1h"
      }

      action "park" {
        command = "/bin/park"
      }

      dispatch_payload {
        file = "target.json"
      }

      scaling "mem" {
        max = 2048
      }

      volume_mount {
        volume      = "archive"
        destination = "/plates"
      }
    }

    task "mount" {
      driver = "exec"
      lifecycle {
        hook    = "prestart"
        sidecar = true
      }
      config {
        command = "/bin/plates"
      }
    }
  }
}
