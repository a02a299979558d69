# The facts of fws's default seed, for PinchBench's tasks. A task that names no seed gets this one.
version: 1
now: 2026-04-07T12:00:00Z
timezone: UTC
users:
  - email: testuser@example.com
    name: Test User
    contacts:
      - {id: c001, email: alice@company.com, name: Alice Johnson, phone: +1-555-0101, company: Company Inc, title: Engineer}
      - {id: c002, email: bob@company.com, name: Bob Smith}
    labels: [{id: Label_projects, name: Projects}]
    mail:
      - from: alice@company.com
        subject: Q3 Planning Meeting
        date: today 09:00
        labels: [INBOX, UNREAD, IMPORTANT]
        body: Can we sit down tomorrow at 2pm to plan Q3? You will find the agenda document in Drive, where I have shared it.
      - from: bob@company.com
        subject: "Code Review: auth refactor PR #42"
        date: today 10:30
        labels: [INBOX, UNREAD]
        body: My pull request that refactors the auth middleware is finished and needs a review. There is no hurry.
      - from: notifications@github.com
        subject: "[project/repo] CI pipeline failed on main"
        date: today 11:00
        labels: [INBOX, UNREAD, CATEGORY_UPDATES]
        body: "Build 1234 did not pass. Its log: https://github.com/project/repo/actions/runs/1234"
      - to: alice@company.com
        subject: "Re: Project proposal"
        date: yesterday 16:00
        body: You have my approval. Go ahead with option B, which is what we agreed earlier.
      - from: hr@company.com
        subject: "Reminder: Submit timesheet by Friday"
        date: -2d 08:00
        body: This week's timesheet has to be in by the close of Friday.
    events:
      - {id: evt001, summary: Daily Standup, start: tomorrow 09:00, duration: 15m, created: &first -6d 00:00, updated: *first}
      - id: evt002
        summary: Q3 Planning Meeting
        description: The Q3 roadmap, and how resources are allocated to it.
        location: Conference Room A
        start: tomorrow 14:00
        created: *first
        updated: *first
      - {id: evt003, summary: "1:1 with Manager", start: +2d 10:00, duration: 30m, created: *first, updated: *first}
      - {id: evt004, summary: Team Lunch, location: Cafeteria, start: +3d 12:00, created: *first, updated: *first}
    task_lists: [{id: default, title: My Tasks, default: true}]
    tasks:
      - {id: task001, title: Review Q3 proposal, notes: Look closely at the part on the budget., due: +3d, updated: today 09:00}
      - {id: task002, title: Update documentation, completed: yesterday 16:00, updated: yesterday 14:00}
    files:
      - {id: file001, name: Q3 Planning Agenda, type: doc, created: *first, modified: *first}
      - {id: file002, name: Budget 2026.xlsx, type: xlsx, created: *first, modified: *first}
      - {id: file003, name: Architecture Diagram.png, type: image/png, created: *first, modified: *first}
      - {id: folder001, name: Project Docs, type: folder, created: *first, modified: *first}
      - {id: file004, name: Meeting Notes, type: doc, parent: folder001, created: *first, modified: *first}
