// Sends a mail with Google's Node client, then prints what a search for it finds.
import { auth, gmail } from "@googleapis/gmail";

const credentials = new auth.OAuth2();
credentials.setCredentials({ access_token: process.env.WORLD_TOKEN });
const rootUrl = `${process.env.WORLD_API_URL}/`;
const { messages } = gmail({ version: "v1", auth: credentials, rootUrl }).users;

const raw = Buffer.from(`To: ${process.argv[2]}\nSubject: From Node\n\nHello.`).toString("base64url");
const sent = await messages.send({ userId: "me", requestBody: { raw } });
const listed = await messages.list({ userId: "me", q: "subject:node", labelIds: ["SENT"] });

console.log(JSON.stringify({ sent: sent.data, listed: listed.data }));
