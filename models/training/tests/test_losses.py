import math
from typing import get_args

import pytest
import torch
from monai.losses import TverskyLoss
from monai.losses.cldice import soft_skel
from torch.testing import assert_close

from tffm_training import losses
from tffm_training.settings import LossSettings
from tffm_training.tasks.vessels import known_pixels

REGIONS = get_args(LossSettings.model_fields["region"].annotation)


def line(length=20):
    mask = torch.zeros(1, 1, 9, 24)
    mask[..., 4, 2 : 2 + length] = 1
    return mask


def test_equation_8_weighs_misses_above_false_alarms():
    found = line(14)
    found[..., 0, :2] = 1
    index = (14 + 1) / (14 + 0.65 * 6 + 0.35 * 2 + 1)
    assert losses.tversky_loss(found, line(), 0.65).item() == pytest.approx(1 - index)


def test_equation_9_averages_classes_as_monai_does():
    found, truth = torch.rand(3, 2, 8, 8), (torch.rand(3, 2, 8, 8) > 0.7).float()
    monai = TverskyLoss(alpha=0.35, beta=0.65, batch=True, smooth_nr=1, smooth_dr=1)  # its alpha is our beta
    assert_close(losses.tversky_loss(found, truth, 0.65), monai(found, truth))


def test_equation_10_thins_a_bar_to_its_middle():
    bar = torch.zeros(1, 1, 9, 24)
    bar[..., 2:7, :] = 1
    assert losses.soft_skeleton(bar, 4)[0, 0].mean(1).tolist() == [0, 0, 0, 0, 1, 0, 0, 0, 0]


def test_equation_10_matches_monai_on_soft_input():
    soft = torch.rand(2, 2, 16, 16)
    assert_close(losses.soft_skeleton(soft, 4), soft_skel(soft, 3))


def test_equation_11_is_the_share_of_a_skeleton_in_a_mask():
    assert losses.share_inside(line(), line(10)).item() == pytest.approx(11 / 21)
    assert losses.share_inside(line(10), line()).item() == 1


def test_equation_12_is_their_harmonic_mean():
    assert losses.cl_dice_loss(line(10), line(), 4).item() == pytest.approx(1 - 2 / (1 + 21 / 11))


def test_equation_13_adds_half_of_cl_dice():
    logits, truth = (line(10) - 0.5) * 100, line()
    total = losses.vessel_loss(logits, truth, torch.ones_like(truth), LossSettings(cl_dice=0.5))
    assert total.item() == pytest.approx(1 - 11 / (11 + 0.65 * 10) + 0.5 * (1 - 2 / (1 + 21 / 11)))


def test_the_other_losses_match_worked_values():
    logits, truth = (line(10) - 0.5) * 100, line()
    dice, entropy = 1 - 11 / 16, 10 * 50 / (9 * 24)
    expected = {
        "bce": entropy,
        "bce-dice": entropy + dice,
        "log-cosh-dice": math.log(math.cosh(dice)),
        "boundary-dou": 10 / 31,  # a line is all boundary, so its discount is -1
    }
    for region, value in expected.items():
        loss = losses.vessel_loss(logits, truth, torch.ones_like(truth), LossSettings(region=region))
        assert loss.item() == pytest.approx(value, rel=1e-5), region


@pytest.mark.parametrize("region", REGIONS)
def test_a_vessel_of_unknown_class_teaches_no_class(region):
    truth = torch.cat([line(5), line(0), line()], 1)
    logits = torch.randn_like(truth).requires_grad_()
    settings = LossSettings(region=region, cl_dice=0.5, cross_entropy=3, artery_against_vein=0.3)
    losses.vessel_loss(logits, truth, known_pixels(truth, torch.tensor(True), margin=1), settings).backward()
    assert not logits.grad[0, :2, 3:6, 8:22].any()
    assert logits.grad[0, 2, 4, 8:22].all()
    assert logits.grad[0, 0, 4, 2:7].all()


def test_a_photograph_without_classes_teaches_any_vessel_alone():
    truth = torch.cat([line(0), line(0), line()], 1)
    assert known_pixels(truth, torch.tensor(False), margin=0).mean((0, 2, 3)).tolist() == [0, 0, 1]


def test_a_haemorrhage_is_lowered_except_along_a_vessel():
    truth, logits = torch.zeros(1, 4, 16, 16), torch.zeros(1, 3, 16, 16, requires_grad=True)
    truth[:, 3, :, :8] = truth[:, 2, 8] = 1
    losses.haemorrhage_loss(logits, truth).backward()
    expected = truth[0, 3].clone()
    expected[7:10] = 0
    assert all(torch.equal(plane.sign(), expected) for plane in logits.grad[0])


def test_twins_agree_when_one_mirrors_the_other_wherever_both_show_the_vessel():
    found = (torch.rand(1, 3, 32, 32) < 0.2).float()
    twins, rimmed = torch.cat([found, found.flip(3)]), torch.cat([found, found.flip(3)])
    rimmed[1, :, :8] = 0
    assert losses.agreement_loss(twins, twins) == losses.agreement_loss(rimmed, rimmed) == 0
    assert losses.agreement_loss(torch.cat([found, found]), twins) > 0.7
