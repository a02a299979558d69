from django.contrib.postgres.operations import BtreeGinExtension, TrigramExtension
from django.db import migrations

GUARD_FUNCTION = """
CREATE FUNCTION worlds_refuse_frozen() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (SELECT FROM worlds_layer WHERE id IN (OLD.layer_id, NEW.layer_id) AND frozen)
       AND current_setting('worlds.migrating', true) IS DISTINCT FROM 'on' THEN
        RAISE integrity_constraint_violation USING MESSAGE = TG_TABLE_NAME || ': the layer is frozen';
    END IF;
    RETURN COALESCE(NEW, OLD);
END $$
"""


class Migration(migrations.Migration):
    operations = [
        BtreeGinExtension(),
        TrigramExtension(),
        migrations.RunSQL([GUARD_FUNCTION], "DROP FUNCTION worlds_refuse_frozen"),
    ]
