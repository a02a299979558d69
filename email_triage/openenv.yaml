spec_version: 1
name: email_triage
type: space
app: email_triage.server:application
port: 8000
validation:
  # Of one step. The final score, from 0 to 1, is in the last step's metadata and in the state.
  reward: {range: [-0.2, 0.1], floor_margin: 0.1}
  resources: {cpu: 1, memory_mb: 512, disk_mb: 512, episode_timeout_s: 600}
  capabilities: {verifier: {kind: reward_channel}}
  types: {tags: [email]}
