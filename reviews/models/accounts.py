from typing import ClassVar, Self

from django.apps import apps
from django.conf import settings
from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.db import models
from django.db.models.functions import Lower
from django.utils.functional import classproperty


class User(AbstractBaseUser):
    email = models.EmailField(unique=True)
    name = models.CharField(max_length=100)
    is_active = models.BooleanField(default=True)
    is_fictional = models.BooleanField(default=False, help_text="A practice partner, who cannot sign in.")
    email_is_unproven = models.BooleanField(
        default=False, db_default=False, help_text="They gave the address, and nothing shows yet that it is theirs."
    )

    USERNAME_FIELD = EMAIL_FIELD = "email"
    objects: ClassVar[BaseUserManager[Self]] = BaseUserManager()

    class Meta:
        constraints = [
            models.CheckConstraint(condition=models.Q(email=Lower("email")), name="email_is_lower_case"),
            models.CheckConstraint(
                condition=models.Q(is_fictional=False) | models.Q(is_active=False), name="fictional_cannot_sign_in"
            ),
        ]

    def __str__(self) -> str:
        return self.name or self.email

    @classproperty
    def CAN_SIGN_IN(cls) -> models.Q:
        """By a password, or through the present OpenID Connect provider."""
        identities = apps.get_model("socialaccount", "SocialAccount").objects.filter(provider=settings.OIDC_ISSUER)
        has_password = ~models.Q(password__startswith=UNUSABLE_PASSWORD_PREFIX)
        return models.Q(is_active=True) & (has_password | models.Q(pk__in=identities.values("user")))
