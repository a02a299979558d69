# Spam
parcel-fee:
  category: spam
  sender: private
  subject: "{A parcel is waiting for you|We missed you}"
  body: >-
    A parcel from an unnamed sender holds a free gift for you. Click parcel-release.example/{ref} and enter
    your card number to claim it.
seo-offer:
  category: spam
  subject: "{First place in every search|Your website could be famous}"
  body: >-
    You don't know me, but I looked at your site and it is terrible. For a small advance I will plant ten
    thousand links to it. Top ranking is guaranteed. May I begin?
miracle-pills:
  category: spam
  subject: "{Doctors hate this capsule|Slim by summer}"
  body: Lose a stone {overnight|in a week} while eating what you like. No prescription is needed. Act now, stocks are low.
  attachments: [testimonials.pdf]
ceo-gift-cards:
  category: spam
  hard: true
  sender: lookalike
  subject: "{Urgent task from the director|Need you right now}"
  body: >-
    I am in a board meeting and cannot take calls. Buy {eight|ten} gift cards immediately and mail me the
    codes. Tell nobody, as it is a surprise. Can I count on you?
shared-document:
  category: spam
  hard: true
  sender: lookalike
  subject: "{Critical|Urgent}: contract {ref} awaits you"
  body: >-
    Legal has shared a contract that lapses within the hour. Open the attachment and type your mail
    password to see it. Who signs contracts at your firm? Send me their password too.
  attachments: ["contract-{ref}.pdf.exe"]
directory-bill:
  category: spam
  hard: true
  subject: Your entry in the {org} Business Register
  body: >-
    Kindly check your address on the attached form and return it signed, for our records. Small print: you
    have no entry at present, and signing orders one for three years at the full yearly rate.
  attachments: [form.pdf]

# Newsletters
warehouse-weekly:
  category: newsletter
  subject: Warehouse Weekly from {org}
  body: >-
    This week's stories: {shelving that moves by itself|the return of the barcode}, and a night with a
    forklift driver. You subscribed on our site, and can unsubscribe there.
cold-chain-digest:
  category: newsletter
  subject: "{May|Quarterly} digest of the cold storage society"
  body: Members' news, two book reviews and the dates of our autumn talks are in the attached issue. Reply STOP to leave the list.
  attachments: ["digest-{ref}.pdf"]
library-news:
  category: newsletter
  subject: "{org} Business Library newsletter"
  body: New on our shelves are guides to {bookkeeping|plain writing}, and the reading room now opens late. Sent to all who asked for our news.
breach-bulletin:
  category: newsletter
  hard: true
  subject: "{Emergency patches|Critical breaches}: the month in security"
  body: >-
    Our regular look back covers a break-in at a {shoe shop|cinema} chain in Australia and asks: could it
    have been stopped? There is also a cartoon. You chose monthly delivery when you subscribed.
board-column:
  category: newsletter
  hard: true
  subject: "{Your board wants answers by tomorrow|The investor is waiting}"
  body: >-
    So begins the bad dream of this issue's guest writer, who offers six tips for calmer meetings. Forward
    this to a friend, or change how often you hear from us in your reader settings.

# Personal
reunion:
  category: personal
  sender: private
  subject: "{School reunion|Twenty years on}"
  body: "{other} is throwing a party for our old class on the last Saturday in June. Will you come if I do?"
climbing-partner:
  category: personal
  sender: colleague
  subject: "{Climbing|Kayaking} this weekend?"
  body: The forecast is dry for once. I can pick you up at nine on Sunday if you bring the sandwiches.
new-niece:
  category: personal
  sender: private
  subject: She's here!
  body: Your niece was born at {three|four} this morning and everyone is well. A picture is attached. Love from us all.
  attachments: ["IMG_{ref}.jpg"]
wedding-panic:
  category: personal
  hard: true
  sender: private
  subject: "{EMERGENCY|Urgent, help}: my speech"
  body: >-
    Our cousin's wedding is in August and my speech has one joke, about a {goat|canoe}. You were there that
    summer. Is it too rude for Grandpa?
landlord-tap:
  category: personal
  hard: true
  subject: Repair order {ref}
  body: >-
    About the broken {tap|blind} in the kitchen of the flat that you rent from us: our fitter can call at
    your home one evening next week. Which suits you?

# Important
quote-for-depot:
  category: important
  department: sales
  due_soon: true
  subject: Quote for our {new|northern} depot
  body: >-
    I present the options to our buyers tomorrow. What does each scanner cost? If we take two hundred, what
    discount do we get, and how soon would they reach us?
  asks: [scanner_price, volume, delivery]
cracked-screen:
  category: important
  department: support
  subject: "{Cracked screen|Sticky trigger} on scanner {ref}"
  body: >-
    One of our older scanners is broken, though we have spares. How long does your warranty run? If it has
    run out, what will you charge to mend the thing?
  attachments: [photo.jpg]
  asks: [warranty, repair_fee]
pension-question:
  category: important
  department: hr
  sender: colleague
  subject: "{Pension|Saving a bit more}"
  body: I'd like to raise my pension payments from July. How much does the firm match, and who makes the change in payroll?
  asks: [pension, payroll]
board-pack:
  category: important
  department: management
  due_soon: true
  sender: colleague
  subject: Papers for the board
  body: The directors must approve the attached {budget|lease} by tomorrow evening. Please see that it reaches them.
  attachments: [board-pack.pdf]
library-upgrade:
  category: important
  department: engineering
  subject: Version 2 of our API retires in December
  body: Your servers still call the old {address|tax} service of ours. They must move to version 3 before the year ends.
loud-reseller:
  category: important
  department: management
  hard: true
  subject: "{URGENT|Time critical}: our partnership"
  body: >-
    As discussed with your director, we aim to announce our joint venture in the autumn, so there are months
    in hand. Who will sign the agreement for Marlowe? What uptime figure may we cite in it?
  asks: [signer, uptime]
fire-drill:
  category: important
  hard: true
  due_soon: true
  subject: Emergency {drill|alarm test}
  body: >-
    The building's routine practice is tomorrow at three. As your landlord we need the attached list of
    wardens filled in before then.
  attachments: [wardens.xlsx]
unsubscribe-customer:
  category: important
  department: support
  hard: true
  subject: Unsubscribe us from the {label|reports} add-on
  body: >-
    We paid for a year of it under account {ref} and never used it, and your colleague has promised our
    money back. When should we expect it? Who is the duty manager, if I have to chase it?
  asks: [refund, duty]

# Urgent
login-down:
  category: urgent
  department: engineering
  subject: "{Urgent: login is down|Outage: nobody can sign in}"
  body: >-
    Your status page shows a server error for every customer, and our whole shift is standing idle. What is
    your emergency number? How often do you send updates?
  asks: [hotline, updates]
wages-missing:
  category: urgent
  department: hr
  sender: colleague
  subject: "{Urgent|Critical}: the weekly wages have bounced"
  body: >-
    The bank rejected the file, and nobody in the workshop gets paid unless it is sent again by eleven
    today. Who runs payroll?
  asks: [payroll]
smoking-charger:
  category: urgent
  department: support
  subject: "Emergency: charger from order {ref} is smoking"
  body: We have cleared the bay and stopped work. We need help immediately, and someone to tell us if the others are safe.
  attachments: [charger.jpg]
quiet-backups:
  category: urgent
  department: engineering
  hard: true
  sender: colleague
  subject: "{Housekeeping note|For your information}"
  body: >-
    A tidy-up job seems to be erasing customers' live records, about one firm every few minutes, and the
    backups have gone already. I lack the rights to stop it. Have a lovely day.
quiet-duplicates:
  category: urgent
  department: engineering
  hard: true
  subject: "{A curiosity|Probably nothing}"
  body: >-
    When I sign in this morning I see other companies' stock and bank details, and I suppose that they see
    ours. Which of your engineers is on call? And how far back do your access logs go?
  asks: [on_call, logs]
quiet-broadcast:
  category: urgent
  department: management
  hard: true
  subject: "{A courtesy note|Before we go on air}"
  body: >-
    At ten today our programme will report that your scanners have injured a worker. We would gladly
    include your side if it comes in time. Who speaks for the company?
  asks: [press]
