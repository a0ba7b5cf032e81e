# Prometheus alert rules. A repaired fault is routine, so most of these wait for the audience's view.
groups:
  - name: storycast
    rules:
      - alert: StorycastUnreachable
        expr: up{job="storycast"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "storycast on {{ $labels.instance }} does not answer"
      - alert: StorycastDeadAir
        expr: increase(storycast_dead_air_seconds_total[5m]) > 2
        labels: {severity: critical}
        annotations:
          summary: "Channel {{ $labels.channel }} has had nothing to play"
      - alert: StorycastOnReruns
        expr: increase(storycast_rerun_seconds_total[30m]) > 600
        labels: {severity: warning}
        annotations:
          summary: "Channel {{ $labels.channel }} is playing reruns in place of live story"
      - alert: StorycastUnspoken
        expr: increase(storycast_segments_unspoken_total[10m]) > 2
        labels: {severity: critical}
        annotations:
          summary: "Channel {{ $labels.channel }} is airing captions with no voice"
      - alert: StorycastHistoryLost
        expr: increase(storycast_store_lost_segments_total[10m]) > 0
        labels: {severity: critical}
        annotations:
          summary: "Segments have aired that could not be stored; see storycast status"
      - alert: StorycastModelDown
        expr: storycast_model_state{state="down"} == 1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "No backend of the {{ $labels.model }} model works"
      - alert: StorycastBufferLow
        expr: max_over_time(storycast_buffer_seconds[5m]) < 20
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Channel {{ $labels.channel }} has no time in hand for a repair"
      - alert: StorycastOnFallback
        expr: storycast_model_state{state="fallback"} == 1
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "The preferred {{ $labels.model }} backend has not come back"
      - alert: StorycastRebuildsOften
        expr: increase(storycast_rebuilds_total[1h]) > 5
        labels: {severity: warning}
        annotations:
          summary: "The {{ $labels.model }} model keeps breaking; see /api/incidents"
      - alert: StorycastOutputDown
        expr: storycast_output_live == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Output {{ $labels.index }} of channel {{ $labels.channel }} is not delivering"
      - alert: StorycastWarning
        expr: storycast_warnings > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "A disk, broker, reload or slow machine needs attention; see storycast status"
