from alembic import context

from bot.storage.tables import metadata

context.configure(context.config.attributes["connection"], target_metadata=metadata, render_as_batch=True)
with context.begin_transaction():
    context.run_migrations()
