from django import forms
from django.contrib.auth import password_validation

from reviews.amendments import AmendmentForm
from reviews.edits import EditForm
from reviews.models import Review, Role


class NameForm(forms.Form):
    name = forms.CharField(
        label="Your name",
        max_length=100,
        help_text="As your team will see it.",
        widget=forms.TextInput({"autocomplete": "name"}),
    )


class PasswordForm(NameForm):
    password = forms.CharField(
        strip=False,
        validators=[password_validation.validate_password],
        help_text=" ".join(password_validation.password_validators_help_texts()),
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )


class AddressForm(forms.Form):
    email = forms.EmailField(max_length=254, widget=forms.EmailInput({"autocomplete": "email"}))

    def clean_email(self) -> str:
        return str(self.cleaned_data["email"]).lower()


class AccountForm(PasswordForm, AddressForm):
    field_order = ["name", "email", "password"]


def _paragraph(help_text: str, label: str | None = None) -> forms.CharField:
    widget = forms.Textarea({"rows": 2})
    return forms.CharField(label=label, help_text=help_text, required=False, max_length=10_000, widget=widget)


class ReviewForm(EditForm):
    title = forms.CharField(max_length=300)
    purpose = forms.ChoiceField(
        label="Kind of models",
        choices=Review.Purpose.choices,
        initial=Review.Purpose.PROGNOSTIC,
        required=False,
        widget=forms.RadioSelect,
        help_text="Prognostic models predict what will happen. Diagnostic models detect what is already there.",
    )
    scope = _paragraph("What the review is for, such as choosing a model to guide treatment.")
    study_types = _paragraph("Developments, external validations, updates, or all of these.", "Types of studies")
    population = _paragraph("The people in whom the models would be used.")
    index_model = _paragraph("The models under review: one named model, or all that predict the outcome.")
    comparator = _paragraph("Any other model that they are compared with.")
    outcome = _paragraph("What is predicted, and how it is defined.")
    timing = _paragraph("When the prediction is made, and how far ahead it looks.")
    setting = _paragraph("Where the models would be used, and to what end.")

    def clean_purpose(self) -> str:
        return self.cleaned_data["purpose"] or Review.Purpose.PROGNOSTIC.value

    def picots(self) -> list[forms.BoundField]:
        return [self[name] for name in Review.PICOTS]


class ProtocolForm(ReviewForm, AmendmentForm):
    needs_sign_off = forms.BooleanField(
        label="The partner signs off each reconciliation",
        required=False,
        help_text="One of the pair records the decisions, and the other confirms them with one click.",
    )


class RoleForm(forms.Form):
    role = forms.TypedChoiceField(choices=Role.choices, coerce=Role, initial=Role.REVIEWER, widget=forms.RadioSelect)


class InvitationForm(RoleForm):
    invitee = forms.CharField(
        label="Who is it for?", max_length=100, required=False, help_text="Optional. It tells your links apart."
    )


class MailedInvitationForm(InvitationForm):
    email = forms.EmailField(
        label="Mail it to", max_length=254, required=False, help_text="Leave it empty to send the link yourself."
    )
