from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("studies", "0004_enter_categories")]

    operations = [migrations.RemoveField("predictor", "category_name")]
