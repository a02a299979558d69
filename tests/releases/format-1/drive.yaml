users:
  - email: sam@example.com
    files:
      - {name: Projects, type: folder, shared: {email: team@example.com, role: writer}}
      - ref: plan
        name: Q3 plan
        parent: Projects
        markdown: "# Goals\n\n* Hire two engineers"
        modified: -2d
        shared: [example.com, {email: bob@example.com, role: commenter, expires: +7d}]
        comments: [{author: bob@example.com, text: "Three?", replies: [{text: Two., action: resolve}]}]
        access_requests: [{by: eve@other.example, role: writer, message: For the audit}]
      - {name: Budget, rows: [[Item, Cost], [Desk, 120]]}
      - {name: Offer.pdf, text: Ten percent off, owner: vendor@else.example, shared: sam@example.com}
drives:
  - name: Legal
    members: [{email: sam@example.com, role: organizer}, team@example.com]
    files: [{name: NDA, text: Keep it quiet.}]
