-- JSON: how the step ended.
ALTER TABLE step ADD COLUMN outcome TEXT NOT NULL DEFAULT '{"outcome":"done"}';
-- JSON, for a call of one of Errand's tools: its redacted arguments, its actions with their targets, and its page.
ALTER TABLE step ADD COLUMN call TEXT;

-- Format 1 knew neither the kind of a failure nor whether an ask came with a refusal.
UPDATE step SET outcome = '{"outcome":"waiting","refused":false}' WHERE status = 'Asked';
UPDATE step SET outcome = '{"outcome":"failed","kind":"other"}' WHERE status = 'Failed';

-- Format 1 had a browser step's page only as a line of its reply.
UPDATE step
SET call = json_object('address', substr(found.rest, 1, instr(found.rest, char(10)) - 1))
FROM (
    SELECT session, number, substr(details, instr(details, char(10) || 'Address: ') + 10) || char(10) AS rest
    FROM step
    WHERE tool GLOB 'browser_*' AND instr(details, char(10) || 'Address: ') > 0
) AS found
WHERE step.session = found.session AND step.number = found.number;

ALTER TABLE step DROP COLUMN status;
