users:
  - email: sam@example.com
    contacts:
      - {ref: ada, email: ada@example.com, name: Ada Novak, phone: "+1 555 0100", company: Acme, starred: true}
      - {name: Kim, person: {birthdays: [{date: {month: 2, day: 29}}]}}
      - {email: once@vendor.example, other: true}
    contact_groups:
      - {name: Planning, email: planning@example.com, members: [ada@example.com, sam@example.com]}
