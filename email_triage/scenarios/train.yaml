# Spam
lottery:
  category: spam
  sender: private
  subject: "{You are our winner|Prize notice}, ticket {ref}"
  body: >-
    Your address was drawn in the {international|spring} mail lottery and has won {two million euros|a new
    car}. To claim the prize, send a copy of your passport and a small handling fee.
coin-doubler:
  category: spam
  subject: "{Double your savings by Friday|A private trading circle}"
  body: >-
    Our {bitcoin|currency} robot has not had one losing day. Returns are guaranteed and places are few.
    Click {org}-gains.example/join and make your first deposit.
contact-lists:
  category: spam
  subject: "{Fresh leads for your industry|Buyer lists, verified}"
  body: >-
    We sell the addresses of {eighty|ninety} thousand warehouse managers, gathered without their knowing.
    Shall I send a sample? Act now and we add a free gift.
  attachments: [sample-leads.xlsx]
inheritance:
  category: spam
  sender: private
  subject: "{A confidential matter|The estate of a late client}"
  body: >-
    A client of mine who shared your surname has died, leaving {gold|a fortune} and no heir. If you claim
    it, we can split it evenly. I only need your bank details to begin.
cheap-watches:
  category: spam
  subject: "{Luxury watches|Designer bags} at a tenth of the price"
  body: No one can tell them from the real thing. Plain packaging, no questions asked. Click to see the range.
mailbox-full:
  category: spam
  hard: true
  sender: lookalike
  subject: "{URGENT: your mailbox closes today|Critical: password expires in one hour}"
  body: >-
    The IT desk has found a fault in your account. Enter your password at mail-check.example/{ref}
    immediately, or all your mail will be {deleted|held}.
new-bank-details:
  category: spam
  hard: true
  sender: private
  subject: "{New bank details for|Payment of} invoice {ref}"
  body: >-
    I write from my private address, for {org}. Please pay what you owe us into the new overseas account
    in the attachment. There is no need to ring our office about it, as the staff there have not been told.
  attachments: ["remittance-{ref}.html"]
payroll-fishing:
  category: spam
  hard: true
  sender: lookalike
  subject: "{Quick payroll question|Staff tax forms}"
  body: >-
    I am locked out of my usual account. Who runs payroll these days? And could you send me everyone's
    {tax forms|bank details} as one file? Please keep this between us.
domain-expiry:
  category: spam
  hard: true
  subject: Final notice for marlowe.example
  body: >-
    Your search registration lapses {tonight|at noon} and your site may become unreachable. Enter a card at
    {org}-registry.example to renew. This is a solicitation and not a bill; you have no account with us.

# Newsletters
logistics-digest:
  category: newsletter
  subject: The {org} logistics digest
  body: >-
    In this week's issue: {why pallets are getting dearer|robots in the loading bay}, a tour of a
    {Rotterdam|Memphis} depot, and readers' letters. You can unsubscribe at any time.
office-tips:
  category: newsletter
  subject: "Front desk newsletter: {May|spring} edition"
  body: >-
    Five ways to {greet visitors|tame a shared calendar}, and the label printers that our readers like best.
    You get this because you signed up at {org}. Unsubscribe in your profile.
release-notes:
  category: newsletter
  subject: What's new at {org}
  body: >-
    This month's changes to the booking tool that you use: {a dark theme|faster search} and exports to
    spreadsheets. There is nothing you need to do. To stop these notes, unsubscribe below.
staff-bulletin:
  category: newsletter
  sender: colleague
  subject: "{Marlowe Monthly|The staff newsletter}"
  body: >-
    In this issue: {other} on ten years at the firm, photos from the {fun run|bake sale}, and the crossword.
    You are on the list because you opted in.
  attachments: [may-issue.pdf]
outage-stories:
  category: newsletter
  hard: true
  subject: "{Production is down!|Critical outage}: lessons from the field"
  body: >-
    Issue {ref} of the column that you follow retells how a {bank|ferry line} lost its database for a day in
    2019, and what its engineers learned. Next time: on-call rotas. Manage your subscription on our site.
reader-draw:
  category: newsletter
  hard: true
  subject: And the winner is...
  body: >-
    Our members' monthly round-up names the winner of the {photo|essay} prize, reviews three standing desks
    and lists summer courses. It reaches you as a member of the {org} Office Guild.
chatty-column:
  category: newsletter
  hard: true
  sender: private
  subject: "{About last weekend|A dinner I keep thinking about}"
  body: >-
    Dear readers, I burnt the {risotto|pie} again, and it taught me something about patience. The recipe
    is at the end. Thanks to all four thousand of you who subscribe; the next letter comes in a fortnight.

# Personal
dinner:
  category: personal
  sender: private
  subject: "{Dinner on Saturday?|Food this weekend?}"
  body: "{other} and I are cooking {curry|paella} and would love you to come. Is seven too early?"
mum-photos:
  category: personal
  sender: private
  subject: "{Photos from Sunday|Mum's birthday photos}"
  body: Here are the best ones. Mum wants the one with the {dog|cake} framed, so pick a size when you can.
  attachments: ["IMG_{ref}.jpg"]
book-club:
  category: personal
  sender: private
  subject: Book club has moved
  body: We meet at {other}'s flat on {Sunday|Saturday}. Bring the novel, even if you gave up halfway as I did.
dentist:
  category: personal
  subject: Your appointment at {org} Dental
  body: This is to remind you of your {check-up|cleaning} on the 28th at half past four. Please come a little early.
cat-sitting:
  category: personal
  hard: true
  sender: private
  subject: "{URGENT favour|Emergency (a small one)}"
  body: >-
    My sitter has cancelled and I fly next month. Could you feed the {cat|rabbits} for a week? Tell me asap,
    and I will forgive you for the tent that you lost when we were twelve.
colleague-bike:
  category: personal
  hard: true
  sender: colleague
  subject: "{A price for you|My quote}"
  body: >-
    Nothing to do with work: I am selling my old {bicycle|guitar}, and you once said you liked it. Friends
    get a discount. Come round and try it some evening.
quiz-night:
  category: personal
  hard: true
  sender: private
  subject: We won! Claim your prize
  body: >-
    You left the {pub|village hall} too soon. Our team came first, thanks to your answer about volcanoes,
    and {other} is keeping your share of the chocolate.

# Important
seats-quote:
  category: important
  department: sales
  subject: "{Pricing|Quote request} for {org}"
  body: >-
    We are choosing stock software for the autumn. What does a seat cost each month? And how long could we
    try it before paying?
  asks: [seat_price, trial]
food-bank:
  category: important
  department: sales
  due_soon: true
  subject: Scanners for {a food bank|our charity shop}
  body: >-
    Our trustees approve the budget tomorrow. What is the price of one scanner, and how much do you take
    off for a registered charity?
  asks: [scanner_price, charity]
renewal-signed:
  category: important
  department: sales
  subject: Renewal {ref}
  body: We have decided to renew for another year from July. The order form is attached for your records.
  attachments: ["order-form-{ref}.pdf"]
double-charge:
  category: important
  department: support
  subject: "{Charged twice|Two payments} for order {ref}"
  body: >-
    Your team has agreed to refund the second payment. How long will the money take to come back, and who
    is the manager on duty in case it does not?
  asks: [refund, duty]
wrong-model:
  category: important
  department: support
  due_soon: true
  subject: Order {ref} is the wrong model
  body: >-
    We picked the {corded|small} scanner by mistake, and I must tell my boss tomorrow what we will do. How
    long do we have to send it back? Would it stay under warranty for long if we kept it?
  asks: [returns, warranty]
export-bug:
  category: important
  department: engineering
  subject: Bug in the {CSV|PDF} export
  body: >-
    Accented letters come out garbled in exports. There is an easy way round it, so the fix can go in
    next month's release. Steps to reproduce are attached.
  attachments: [steps.txt]
baby-due:
  category: important
  department: hr
  sender: colleague
  subject: Planning my leave
  body: >-
    Our baby is due in {October|November}. How much paid leave do parents get, and who in payroll should I
    tell?
  asks: [parental, payroll]
offer-letter:
  category: important
  department: hr
  due_soon: true
  sender: colleague
  subject: Offer for the {tester|designer} role
  body: The candidate has another offer and needs our letter by tomorrow. The agreed salary is in the attachment.
  attachments: [offer-draft.docx]
trade-press:
  category: important
  department: management
  due_soon: true
  subject: Comment for {org} Trade News
  body: >-
    My piece on warehouse software goes to press tomorrow evening. Who can speak for Marlowe? And what
    uptime do you promise your customers?
  asks: [press, uptime]
lift-service:
  category: important
  subject: "{Lift|Boiler} inspection next month"
  body: As your landlord's agent, we will carry out the yearly inspection on 9 June. Someone must let us in at eight.
shouting-trainer:
  category: important
  department: sales
  hard: true
  subject: "{URGENT!!!|Need this ASAP:} training prices"
  body: >-
    We might open a second depot next year, so I am collecting figures for a plan that is due in August.
    What do you charge for a day's training at our site? How long do scanners take to arrive?
  asks: [training_fee, delivery]
team-trip:
  category: important
  department: hr
  hard: true
  sender: colleague
  subject: Weekend in {Lisbon|Chicago}
  body: >-
    I am staffing our stand at the June fair, Saturday dinner included. How much may I claim for a hotel
    room? Also, a friend may apply for the open job: what is the bonus if we hire her?
  asks: [hotel_cap, referral]
real-award:
  category: important
  department: management
  hard: true
  due_soon: true
  subject: Marlowe is a prize winner
  body: >-
    The entry that your director sent us in March has won the {org} supplier award. There is no fee. We need
    the director's approval of the attached announcement by tomorrow.
  attachments: [announcement.pdf]
audit-questions:
  category: important
  department: engineering
  hard: true
  subject: "{Critical|Emergency} systems survey"
  body: >-
    As your customer we review each supplier's technical controls once a year, and yours is due in July.
    For how long do you keep access logs? What availability do you commit to?
  asks: [logs, uptime]

# Urgent
api-down:
  category: urgent
  department: engineering
  subject: "{URGENT: the API is down|Outage at all our sites}"
  body: >-
    Every call to your servers has failed since six, and other customers tell me the same. Which engineer
    is on call? How often will we hear from you until it is fixed?
  asks: [on_call, updates]
leaked-key:
  category: urgent
  department: engineering
  sender: colleague
  subject: "Critical: database password is public"
  body: The live password is in a public repository, and I can see strangers logging in. It must be changed immediately.
  attachments: [logins.log]
locked-out:
  category: urgent
  department: support
  subject: "Urgent: account {ref} is locked"
  body: >-
    Our only administrator has locked our account and {six|nine} lorries are waiting to be loaded. What
    number can I ring right now, and who is in charge of support today?
  asks: [hotline, duty]
injunction:
  category: urgent
  department: management
  subject: "Urgent: court hearing at noon"
  body: >-
    This is your outside lawyer. A rival is asking a judge today to halt your sales. A director must read
    the attached statement and ring me on my usual number immediately.
  attachments: ["statement-{ref}.pdf"]
quiet-orders:
  category: urgent
  department: engineering
  hard: true
  sender: colleague
  subject: "{A small observation|Something odd on the graphs}"
  body: >-
    Sorry to bother you. Since last night's release no customer has been able to save a stock count, and
    what they enter is being lost. Who is the engineer on call, and is there a number for such things?
  asks: [on_call, hotline]
quiet-tender:
  category: urgent
  department: sales
  hard: true
  subject: "{One last detail|Tidying up the paperwork}"
  body: >-
    Our tender for four hundred scanners closes at eleven this morning, and without two answers your bid
    is void. What do you take off for an order so large? Who will sign the contract?
  asks: [volume, signer]
quiet-ceiling:
  category: urgent
  hard: true
  sender: colleague
  subject: "{A bit damp downstairs|About the storeroom}"
  body: >-
    I hope you had a good weekend. Water is coming through the storeroom ceiling and running into the fuse
    box, which has begun to hum. I have put a bucket down.
quiet-threat:
  category: urgent
  department: hr
  hard: true
  sender: colleague
  subject: "{When you have a moment|A word, perhaps}"
  body: >-
    I would rather not make a fuss. A man on my shift has said that he will hurt {other} when she comes in
    at ten, and I believe he means it.
